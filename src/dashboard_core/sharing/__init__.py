"""What leaves a study, and what must not."""
