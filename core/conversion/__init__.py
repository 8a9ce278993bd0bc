"""A plan, applied to a document."""
