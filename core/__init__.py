"""The engine: everything about bytes and text, and nothing about terminals."""

__version__ = "0.1.0"
