"""Classification, clustering and translation. They see the ontology only through concept lookups."""
