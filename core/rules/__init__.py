"""One module per kind of finding: how it is found, worded and repaired."""
