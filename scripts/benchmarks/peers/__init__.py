"""The tools that a user would pick instead, as programs that know nothing of eigenfaces."""
