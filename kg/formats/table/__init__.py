"""Term tables: an ontology as one row for each concept."""
