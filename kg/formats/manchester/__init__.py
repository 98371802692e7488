"""Manchester syntax with labels, as curators type and read class expressions."""
