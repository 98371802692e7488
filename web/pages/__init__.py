"""The pages, a module for each task of a curator."""
