"""What can happen to a text on its way to a file, and how it is undone."""
