"""What is learnt once for every field: signals that use no field's words, and the shipped weights for them."""
