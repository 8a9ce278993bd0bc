"""The inspector's state, and the work that it sets going."""
