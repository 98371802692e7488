"""Looking after a workspace: backups, verifying, and publishing to another store."""
