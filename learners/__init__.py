"""Documents in, proposals out."""
