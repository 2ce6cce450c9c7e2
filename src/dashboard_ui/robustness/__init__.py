"""The Robustness page, one file a tab."""
