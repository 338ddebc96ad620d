"""The terminal app, with the headless commands in `cli`."""
