"""What cannot be made again: the journal's tables, and the imported files."""
