"""Importing a newer version of the file, and carrying the workspace's changes over to it."""
