"""The model file, its migration, and OpenCV's files."""
