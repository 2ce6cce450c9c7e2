"""The form for a study's design. The workspace's draft is the truth: widgets show it, and change one part each."""
