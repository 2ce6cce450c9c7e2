"""The tabs of the Final model page."""
