"""Finding concepts in running text."""
