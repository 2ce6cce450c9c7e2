"""The study and its file format."""
