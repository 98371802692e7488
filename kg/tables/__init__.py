"""Tables as spreadsheets save them: reading, editing cells, and writing."""
