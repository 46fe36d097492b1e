"""Files and videos to pixels."""
