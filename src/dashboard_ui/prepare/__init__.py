"""The Prepare tab, and a form for each kind of step."""
