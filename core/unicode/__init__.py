"""Characters, and the arithmetic of UTF-8."""
