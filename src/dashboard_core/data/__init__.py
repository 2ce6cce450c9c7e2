"""Reading cohorts, and turning a study design into tasks."""
