"""The reasoners, and the checks that are built on them."""
