"""Finding out from a file how it writes things down."""
