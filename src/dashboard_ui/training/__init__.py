"""Starting a study, and watching it train."""
