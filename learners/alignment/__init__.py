"""Ontology matching: which concepts of another ontology are the same as ours."""
