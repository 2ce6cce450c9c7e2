"""The forms that some algorithms take where the outcome is time to an event."""
