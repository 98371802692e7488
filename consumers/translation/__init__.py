"""Translation with the ontology's terms: by memory, by example patterns, or by a neural model."""
