"""The choices that a plan holds. Each value is the word for it on the command line."""

from enum import StrEnum


class Bom(StrEnum):
    """Whether the output starts with a byte order mark."""

    ADD = "add"
    REMOVE = "remove"
    KEEP = "keep"


class Newline(StrEnum):
    """What every line end becomes."""

    KEEP = "keep"
    LF = "lf"
    CRLF = "crlf"
    CR = "cr"
    NEL = "nel"


NEWLINES = {Newline.KEEP: "", Newline.LF: "\n", Newline.CRLF: "\r\n", Newline.CR: "\r", Newline.NEL: "\x85"}


class OnInvalid(StrEnum):
    """What becomes of bytes that are not valid in the source's encoding."""

    STOP = "stop"
    REPLACE = "replace"
    SKIP = "skip"
    ESCAPE = "escape"
    KEEP = "keep"


class OnUnmappable(StrEnum):
    """What becomes of characters that the target lacks."""

    STOP = "stop"
    REPLACE = "replace"
    SKIP = "skip"
    XML = "xml"
    ESCAPE = "escape"
    TRANSLIT = "translit"


class Declaration(StrEnum):
    """What becomes of a charset label that would go stale."""

    UPDATE = "update"
    KEEP = "keep"


class Normalize(StrEnum):
    """A Unicode normal form, or whichever equivalent form fits the target."""

    NFC = "nfc"
    NFD = "nfd"
    FIT = "fit"


def words_for(policy: type[StrEnum]) -> list[str]:
    return [member.value for member in policy]
