"""From files to face vectors: sources, decoding, finding the face, alignment, features."""
