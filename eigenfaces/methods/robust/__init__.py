"""The default method: features, the built-in face space, templates, and the score."""
