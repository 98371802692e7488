"""The RDF syntaxes, and the mapping between triples and axioms."""
