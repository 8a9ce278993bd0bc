"""How characters and bytes are named in messages."""

import unicodedata2

# Unicode gives controls no name, only these aliases.
_C0 = (
    "NULL,START OF HEADING,START OF TEXT,END OF TEXT,END OF TRANSMISSION,ENQUIRY,ACKNOWLEDGE,BELL,BACKSPACE,"
    "CHARACTER TABULATION,LINE FEED,LINE TABULATION,FORM FEED,CARRIAGE RETURN,SHIFT OUT,SHIFT IN,"
    "DATA LINK ESCAPE,DEVICE CONTROL ONE,DEVICE CONTROL TWO,DEVICE CONTROL THREE,DEVICE CONTROL FOUR,"
    "NEGATIVE ACKNOWLEDGE,SYNCHRONOUS IDLE,END OF TRANSMISSION BLOCK,CANCEL,END OF MEDIUM,SUBSTITUTE,ESCAPE,"
    "FILE SEPARATOR,GROUP SEPARATOR,RECORD SEPARATOR,UNIT SEPARATOR"
)
_DELETE_AND_C1 = (
    "DELETE,PADDING CHARACTER,HIGH OCTET PRESET,BREAK PERMITTED HERE,NO BREAK HERE,INDEX,NEXT LINE,"
    "START OF SELECTED AREA,END OF SELECTED AREA,CHARACTER TABULATION SET,"
    "CHARACTER TABULATION WITH JUSTIFICATION,LINE TABULATION SET,PARTIAL LINE FORWARD,PARTIAL LINE BACKWARD,"
    "REVERSE LINE FEED,SINGLE SHIFT TWO,SINGLE SHIFT THREE,DEVICE CONTROL STRING,PRIVATE USE ONE,"
    "PRIVATE USE TWO,SET TRANSMIT STATE,CANCEL CHARACTER,MESSAGE WAITING,START OF GUARDED AREA,"
    "END OF GUARDED AREA,START OF STRING,SINGLE GRAPHIC CHARACTER INTRODUCER,SINGLE CHARACTER INTRODUCER,"
    "CONTROL SEQUENCE INTRODUCER,STRING TERMINATOR,OPERATING SYSTEM COMMAND,PRIVACY MESSAGE,"
    "APPLICATION PROGRAM COMMAND"
)
CONTROL_NAMES = {
    chr(code): name
    for first, names in ((0, _C0), (0x7F, _DELETE_AND_C1))
    for code, name in enumerate(names.split(","), first)
}


def hex_bytes(data: bytes) -> str:
    return data.hex(" ").upper()


def code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def category(character: str) -> str:
    return str(unicodedata2.category(character))


def name_of(character: str) -> str:
    if name := CONTROL_NAMES.get(character) or unicodedata2.name(character, ""):
        return str(name)
    if ord(character) & 0xFFFE == 0xFFFE or "\ufdd0" <= character <= "\ufdef":
        return "<noncharacter>"
    return {"Co": "<private use>", "Cs": "<surrogate>", "Cn": "<unassigned>"}.get(
        category(character), "<unnamed>"
    )


def named(character: str) -> str:
    return f"{code_point(character)} {name_of(character)}"


def has_glyph(character: str) -> bool:
    return category(character)[0] in "LNPS"


def shown(character: str) -> str:
    """A character with its name, or the name alone if it has no visible form."""
    return f"{character} ({name_of(character)})" if has_glyph(character) else name_of(character)


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}{'es' if noun.endswith(('s', 'ch')) else 's'}"
