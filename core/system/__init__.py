"""Processes, descriptors and paths."""
