"""What can be made again from the journal: the store, its snapshots and the indexes."""
