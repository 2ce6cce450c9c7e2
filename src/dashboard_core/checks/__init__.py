"""What is amiss in a cohort or a design."""
