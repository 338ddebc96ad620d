"""The app as a process: how it starts, what it remembers, and how it ends."""
