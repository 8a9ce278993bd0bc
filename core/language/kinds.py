"""Characters by kind, so that `oddness` is asked only once about each arrangement of kinds."""

from functools import cache
from threading import Lock

from mojiscope.language.oddness import is_misplaced, kind_of, kinds_clash
from mojiscope.language.typography import shape_of

_examples: list[str] = [""]  # a character of each kind
_signs = [""]
_numbers: dict[object, int] = {}
_adding = Lock()


def kind_number(character: str) -> int:
    """From 1 on, and below 64."""
    kind = kind_of(character)
    with _adding:
        if kind not in _numbers:
            _numbers[kind] = len(_examples)
            _examples.append(character)
            _signs.append(shape_of(character).sign)
    return _numbers[kind]


def signs() -> list[str]:
    """Typography's, by kind."""
    return _signs


@cache
def may_be_odd(before: int, kind: int, after: int) -> bool:
    """False if a character is odd between its neighbours only as one of a pair of letters."""
    left, character, right = _examples[before], _examples[kind], _examples[after]
    if character.isascii():
        return False
    return (
        kinds_clash(left, character) or kinds_clash(character, right) or is_misplaced(left, character, right)
    )
