"""Concepts by identifier, by search, and in running text."""
