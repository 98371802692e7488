"""The journal, and the store, snapshots and index that follow it."""
