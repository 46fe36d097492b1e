"""The Gram trick, the choice of k, streaming and compression. Knows nothing of files."""
