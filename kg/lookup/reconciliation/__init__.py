"""The Reconciliation Service API 0.2, by which OpenRefine matches a table's cells to concepts."""
