"""Starting the server, its settings, and who may reach it."""
