"""Completing a term from its label, by the patterns that the ontology's own terms show. No model is trained."""
