"""Make the figures that the docs give."""
