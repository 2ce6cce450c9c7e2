"""Planning fits, running them on workers and reporting progress."""
