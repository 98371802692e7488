"""Carrying the workspace's changes over to a newer version of the file."""
