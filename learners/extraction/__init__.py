"""From documents to candidate terms, with their usage and the relations that sentences state."""
