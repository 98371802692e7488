"""Structural checks with explanations, and HermiT."""
