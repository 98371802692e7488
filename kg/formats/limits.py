"""What no reader goes past."""

MAX_NESTING = 100
MAX_TERM_CHARACTERS = 4_000_000  # Oxigraph reads no token over 16 MiB
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels."
TOO_LONG = f"a text or IRI is longer than the limit of {MAX_TERM_CHARACTERS:,} characters."
