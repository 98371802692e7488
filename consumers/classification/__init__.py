"""Classification and clustering of documents by their ontological indexes."""
