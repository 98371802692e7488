"""Writing the ontology, and the reports on it, to users' files."""
