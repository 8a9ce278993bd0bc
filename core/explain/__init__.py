"""How a character is encoded, step by step."""
