"""Folders and lists of photos, and who is in each."""
