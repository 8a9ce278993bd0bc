"""What the user has decided about single places and characters, and how each is spelled as an option."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.table import Charset
from mojiscope.document.pages import Document
from mojiscope.document.user_input import parse_code_points
from mojiscope.errors import Problem
from mojiscope.unicode.characters import code_point, has_glyph, plural

_NUMBER = "0x[0-9a-fA-F]{1,16}|[0-9]{1,20}"
_CODE_POINTS = re.compile(r"U\+[0-9A-Fa-f]{4,6}(?:[ ,]?U\+[0-9A-Fa-f]{4,6})*")


class Leave(NamedTuple):
    """No change is made to these bytes."""

    start: int
    length: int | None = None  # None: the whole change that holds the byte at `start`

    @property
    def end(self) -> int:
        return self.start + (self.length or 1)

    @property
    def option(self) -> tuple[str, str]:
        return "--leave", f"{self.start}+{self.length}" if self.length else str(self.start)


class Put(NamedTuple):
    """This text is written in place of these bytes."""

    start: int
    length: int
    text: str

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def option(self) -> tuple[str, str]:
        return "--put", f"{self.start}+{self.length}={_spelled(self.text)}"


class Read(NamedTuple):
    """These bytes have an encoding of their own."""

    start: int
    length: int
    charset: Charset

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def option(self) -> tuple[str, str]:
        return "--read", f"{self.start}+{self.length}={self.charset.name}"


class Alike(NamedTuple):
    """Every change of `before` into `after` is left out, or writes `text` instead."""

    before: str  # as the source reads, with \xE9 for an invalid byte
    after: str | None  # None: into anything
    text: str | None = None

    @property
    def option(self) -> tuple[str, str]:
        change = ">".join(
            _spelled(side, reserved="=>") for side in (self.before, self.after) if side is not None
        )
        return (
            ("--leave-all", change) if self.text is None else ("--put-all", f"{change}={_spelled(self.text)}")
        )


class Substitute(NamedTuple):
    """This text is written for a character that the target lacks."""

    character: str
    text: str

    @property
    def option(self) -> tuple[str, str]:
        return "--substitute", f"{_spelled(self.character, reserved='=')}={_spelled(self.text)}"


AtPlace = Leave | Put | Read
Decision = AtPlace | Alike | Substitute


def decided(earlier: Iterable[Decision], new: Decision) -> tuple[Decision, ...]:
    """With one more, which takes the place of those about the same thing."""
    return (*(rest for old in earlier for rest in _left_of(old, new)), new)


def _left_of(old: Decision, new: Decision) -> Iterator[Decision]:
    if isinstance(old, Read) and isinstance(new, Read) and overlap(old, new):
        if old.start < new.start:
            yield Read(old.start, new.start - old.start, old.charset)
        if new.end < old.end:
            yield Read(new.end, old.end - new.end, old.charset)
    elif not _is_superseded(old, new):
        yield old


def _is_superseded(old: Decision, new: Decision) -> bool:
    if isinstance(old, Put) and isinstance(new, Put | Leave):
        return overlap(old, new)
    if isinstance(old, Leave) and isinstance(new, Put | Leave | Read):
        return new.start <= old.start and old.end <= new.end
    if isinstance(old, Alike) and isinstance(new, Alike):
        return (old.before, old.after) == (new.before, new.after)
    return isinstance(old, Substitute) and isinstance(new, Substitute) and old.character == new.character


def overlap(one: AtPlace, other: AtPlace) -> bool:
    return (one.start < other.end and other.start < one.end) or (one.start, one.end) == (
        other.start,
        other.end,
    )


def require_places(decisions: Sequence[Decision], document: Document) -> None:
    """That each lies in the text, and that no byte is put twice or read twice."""
    for one in decisions:
        if isinstance(one, AtPlace) and one.end > document.size:
            size = plural(document.size, "byte")
            raise Problem(f"{' '.join(one.option)} is beyond the file's {size}; check the offset")
        if isinstance(one, AtPlace) and one.start < document.start:
            raise Problem(f"{' '.join(one.option)} is in the BOM; --bom decides about that")
    for kind in (Put, Read):
        ordered = sorted(one for one in decisions if isinstance(one, AtPlace) and isinstance(one, kind))
        for one, following in pairwise(ordered):
            if overlap(one, following):
                raise Problem(
                    f"{' '.join(one.option)} and {' '.join(following.option)} overlap; leave one out"
                )


def _spelled(text: str, reserved: str = "") -> str:
    """As it is, unless it could not be seen, typed or told from the rest of the option."""
    is_plain = all(
        (has_glyph(character) or character == " ") and character not in reserved for character in text
    )
    is_mistakable = _CODE_POINTS.fullmatch(text) or (reserved and text.startswith("-"))
    return text if is_plain and not is_mistakable else ",".join(map(code_point, text))


def _text(typed: str) -> str:
    if re.search("[\ud800-\udfff]", typed):
        raise Problem(f"'{typed}' is not text in this locale; give its code points, as in U+00F6")
    return parse_code_points(typed) if _CODE_POINTS.fullmatch(typed) else typed


def _number(digits: str) -> int:
    return int(digits, 16 if digits.startswith("0x") else 10)


def _parts(option: str, typed: str, pattern: str, form: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, typed, re.DOTALL):
        return match
    raise Problem(f"{option} cannot be '{typed}'; write it as {form}")


def parse_decision(option: str, typed: str) -> Decision:
    span, change = rf"({_NUMBER})\+({_NUMBER})", "([^=>]+)(?:>([^=>]*))?"
    match option:
        case "--leave":
            found = _parts(option, typed, rf"({_NUMBER})(?:\+(?!0+$)({_NUMBER}))?", "OFFSET, such as 30")
            return Leave(_number(found[1]), _number(found[2]) if found[2] else None)
        case "--put":
            found = _parts(option, typed, f"{span}=(.*)", "OFFSET+LENGTH=TEXT, such as 11+1=ö")
            return Put(_number(found[1]), _number(found[2]), _text(found[3]))
        case "--read":
            found = _parts(option, typed, f"{span}=(.+)", "OFFSET+LENGTH=ENC, such as 120+48=cp850")
            choice = resolve(found[3])
            if choice.leaves_order_open:
                raise Problem(f"--read needs a byte order: name {found[3]}le or {found[3]}be")
            return Read(_number(found[1]), _number(found[2]), choice.charset)
        case "--leave-all":
            found = _parts(option, typed, change, "BEFORE or BEFORE>AFTER, such as 'Ã©>é'")
            return Alike(_before(found[1]), found[2] and _text(found[2]))
        case "--put-all":
            found = _parts(option, typed, f"{change}=(.*)", r"BEFORE=TEXT, such as '\xC3=ö'")
            return Alike(_before(found[1]), found[2] and _text(found[2]), _text(found[3]))
    found = _parts(option, typed, r"(U\+[0-9A-Fa-f]{4,6}|.)=(.*)", "FROM=TO, with one character as FROM: Ł=L")
    substitute = Substitute(_text(found[1]), _text(found[2]))
    if substitute.character in substitute.text:
        raise Problem(f"--substitute {typed} still holds the character; give text that the target has")
    return substitute


def _before(typed: str) -> str:
    return re.sub(r"(?<=\\x)[0-9a-fA-F]{2}", lambda digits: digits[0].upper(), _text(typed))
