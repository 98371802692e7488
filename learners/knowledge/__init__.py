"""What an ontology's own names and edges teach, before any network is trained."""
