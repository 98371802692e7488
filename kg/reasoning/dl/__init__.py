"""The rest of OWL 2 DL: modules, and HermiT."""
