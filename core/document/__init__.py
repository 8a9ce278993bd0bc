"""A file read in one encoding, by pages."""
