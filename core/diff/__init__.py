"""Two files compared by code point, each in its own encoding."""
