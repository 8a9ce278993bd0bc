"""Text that is safe to draw, and how it looks."""
