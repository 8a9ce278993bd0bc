"""Ranked readings of a file, with their evidence."""
