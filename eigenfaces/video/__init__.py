"""Read a video, follow its faces, report their visits, and write an annotated copy."""
