"""One file an algorithm. Training libraries are imported where they are used, to keep start-up quick."""
