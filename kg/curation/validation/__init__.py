"""The gate: the checks that a planned change must pass."""
