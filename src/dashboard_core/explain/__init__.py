"""Looking inside fitted models."""
