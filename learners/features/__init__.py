"""The features of a term and a concept that Re-DDBN and ABI share."""
