"""How failures reach users."""

lazy import os
lazy import traceback


class Problem(Exception):
    """Something the user can put right. The message names the cause and the next step."""


class BadValue(Problem, ValueError):
    """An argument that cannot be right."""


def describe_bug(error: BaseException) -> str:
    """Where an unexpected exception came from. Its own message is left out, since it may quote the file."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames))
    return f"internal error ({type(error).__name__} at {places}); please report this line"
