"""How well the learners find again what is hidden from them."""
