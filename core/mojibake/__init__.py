"""Finding and reversing text that was decoded wrongly and saved again."""
