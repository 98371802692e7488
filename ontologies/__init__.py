"""The example that ships with Ontograft."""

from pathlib import Path

EXAMPLE_ONTOLOGY = Path(__file__).parent / "example" / "instruments.ttl"
EXAMPLE_DOCUMENTS = Path(__file__).parent / "example" / "documents"
