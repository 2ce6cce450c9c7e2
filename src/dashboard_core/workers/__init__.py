"""Running work in other processes. Nothing here knows of models."""
