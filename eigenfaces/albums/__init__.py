"""What is written about an album: sorted copies, annotated copies, and cut-outs of its faces."""
