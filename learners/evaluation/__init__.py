"""How well the learners predict the parts of an ontology that are held out."""
