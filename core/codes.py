"""The names of findings, and of the other causes of a change. Scripts rely on them."""

from enum import StrEnum


class Code(StrEnum):
    UNEXPECTED_CONTINUATION = "unexpected-continuation"
    TRUNCATED = "truncated"
    OVERLONG = "overlong"
    SURROGATE = "surrogate"
    OUT_OF_RANGE = "out-of-range"
    INVALID_BYTE = "invalid-byte"
    CESU_8 = "cesu-8"
    FOLDED_CHARACTER = "folded-character"
    UNPAIRED_SURROGATE = "unpaired-surrogate"
    UNDEFINED = "undefined"
    BOM_CONFLICT = "bom-conflict"
    BINARY = "binary"
    MOJIBAKE = "mojibake"
    UTF16_REGION = "utf16-region"
    ASCII_REGION = "ascii-region"
    LONE_SURROGATE = "lone-surrogate"
    NUL = "nul"
    STRAY_BOM = "stray-bom"
    REPLACEMENT_CHARACTER = "replacement-character"
    C1_CONTROL = "c1-control"
    BIDI_CONTROL = "bidi-control"
    ZERO_WIDTH = "zero-width"
    DOUBLED_CR = "doubled-cr"
    DECLARATION_MISMATCH = "declaration-mismatch"
    SCRIPT_HEADER = "script-header"
    ODD_SPACE = "odd-space"
    LOOK_ALIKE = "look-alike"
    MIXED_NEWLINES = "mixed-newlines"
    CONTROL = "control"
    DOS_EOF = "dos-eof"
    NOT_NFC = "not-nfc"


class Cause(StrEnum):
    """Why the output differs from the source, where it is not a fix."""

    INVALID = "invalid"
    KEPT = "kept"
    FALLBACK = "fallback"
    LOSSY = "lossy"
    NEWLINE = "newline"
    NORMALIZED = "normalized"
    DECLARATION = "declaration"
    BOM = "bom"
    # The user's decisions.
    LEFT = "left"
    PUT = "put"
    READ = "read"
    SUBSTITUTED = "substituted"
    # The two ways of being LOSSY: the target lacks the character, or reads it back as another.
    UNMAPPABLE = "unmappable"
    CHANGED = "changed"


EditCause = Cause | Code  # a code is that of the finding that was fixed
