"""`explain`: each step of the classic method, as it works on the user's own photos."""
