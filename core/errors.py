"""The one exception that reaches users."""


class Problem(Exception):
    """Something the user can put right. The message names the cause and the next step."""
