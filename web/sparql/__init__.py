"""The SPARQL endpoints."""
