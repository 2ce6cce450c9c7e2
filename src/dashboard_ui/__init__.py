"""What the pages share, the launcher and the command line."""
