"""What is drawn on the main screen."""
