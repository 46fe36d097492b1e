"""Find each face, align it, turn it to the front and crop it."""
