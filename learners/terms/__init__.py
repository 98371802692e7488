"""Terms, abbreviations and cue phrases in text."""
