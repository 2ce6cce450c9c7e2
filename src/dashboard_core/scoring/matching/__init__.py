"""Putting a second file into a study's terms, for scoring, inviting and validating alike."""
