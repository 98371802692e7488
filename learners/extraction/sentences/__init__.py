"""Relation extraction: which relation a sentence states between two of its phrases."""
