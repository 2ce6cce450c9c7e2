"""Using fitted models on new people."""
