"""Downloading and verifying corpora, and one reader per format."""
