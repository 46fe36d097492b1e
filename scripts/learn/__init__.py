"""Make what ships: the prior that finds faces, the face space, and the constants of its score."""
