"""The queue: which findings join it, their order, and what accepting one would lead to."""
