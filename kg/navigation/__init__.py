"""What applications ask about concepts: their relatives, and the path and the similarity between two."""
