"""From the findings of a page to those of a file."""
