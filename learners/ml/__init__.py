"""Machine-learning tools that know nothing of ontologies."""
