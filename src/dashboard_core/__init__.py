"""The tested core of cohortbench."""
