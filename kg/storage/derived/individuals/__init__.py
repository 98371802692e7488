"""Individuals with their links and classes, stated and inferred."""
