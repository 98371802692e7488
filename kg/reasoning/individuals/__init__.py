"""What follows about individuals, from the ontology and the instance data."""
