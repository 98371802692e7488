"""Long tasks that the pages start, each in a process of its own."""
