"""mojiscope. All but `tui` is the engine, which knows of bytes and text and nothing of terminals."""

__version__ = "0.1.0"
