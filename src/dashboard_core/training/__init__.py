"""Planning a study, developing its models, and reusing those that are finished."""
