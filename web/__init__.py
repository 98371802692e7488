"""The curators' pages, the HTTP API and the SPARQL endpoint."""
