"""The parts of the main screen. They draw the state and send messages."""
