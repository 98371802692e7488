"""The root command and the core commands."""
