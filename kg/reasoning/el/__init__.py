"""An incremental reasoner for OWL 2 EL."""
