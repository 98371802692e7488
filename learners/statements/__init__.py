"""What a sentence states about two of its phrases."""
