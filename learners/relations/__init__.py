"""Re-DDBN: is-a, part-of and association relations."""
