"""Taking in an ontology file, and telling what that did to the workspace's changes."""
