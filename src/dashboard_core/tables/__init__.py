"""Tables of held-out risks: pure functions of a study, one file a question."""
