"""The sources of proposals, which turn predictions into findings for the queue."""
