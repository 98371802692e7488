"""The models of one ontology: their training data, training, cache and predictions."""
