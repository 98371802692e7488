"""Users' documents and tables, read into text."""
