"""The OBO flat file format, and its mapping to OWL."""
