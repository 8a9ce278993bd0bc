"""Folders: which files to visit, and what each one is."""
