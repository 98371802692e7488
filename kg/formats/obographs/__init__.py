"""OBO Graphs JSON."""
