"""Functional syntax and OWL/XML, which spell the same OWL 2 structures."""
