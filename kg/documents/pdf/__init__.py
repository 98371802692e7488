"""PDFs, from glyphs on pages back to running prose."""
