"""The stored documents: listing them, and removing them with every trace."""
