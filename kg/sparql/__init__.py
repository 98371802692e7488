"""Query workers and their limits."""
