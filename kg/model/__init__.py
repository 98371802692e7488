"""Axioms, concepts and proposals, and how the OBO, OWL and SKOS dialects state them."""
