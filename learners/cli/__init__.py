"""The learners' commands. Each checks its input first, because torch and spaCy take seconds to load."""
