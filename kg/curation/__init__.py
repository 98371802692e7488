"""The queue, the gate, decisions and imports."""
