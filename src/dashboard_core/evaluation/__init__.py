"""What every table starts from: a task's held-out risks, seen as one event."""
