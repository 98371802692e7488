"""The HTTP server: starting, stopping, logs, metrics and headers."""
