"""What the user asks the app to do: open, save, edit and match."""
