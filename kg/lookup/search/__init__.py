"""Finding concepts by part of a name."""
