"""ABI: synonyms."""
