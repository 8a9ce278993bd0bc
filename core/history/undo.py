"""Running a history backwards over some bytes, as far as it goes.

The result is marked text with two more signs. LEFTOVER stands before text that some step could not have made. LOST
stands for a character that was lost on the way, and is followed by a guess at it: that lets the result be weighed as
text, and is never written.
"""

import re
from contextlib import suppress
from functools import cache, lru_cache

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.table import LATIN1, UTF8
from mojiscope.history.misreaders import FOREIGN, Misreader, misreader_for
from mojiscope.history.model import History, Misreading, Wear
from mojiscope.history.pieces import LOST
from mojiscope.history.rejoining import from_cesu
from mojiscope.language.oddness import likeliest_between
from mojiscope.unicode.utf8_table import payload

LEFTOVER = "\udffe"
# The start of a UTF-8 character whose end was cut off, as `surrogateescape` leaves it.
CUT = re.compile(
    "(?<![\udc80-\udcff])(?:[\udcf0-\udcf4][\udc80-\udcbf]{0,2}|[\udce0-\udcef][\udc80-\udcbf]?|[\udcc2-\udcdf])"
    "(?![^\0-@[-`{-\x7f])"
)
# Ends a line of a sample that was cut short. No history is charged for the character that the cut may have split.
CUT_SHORT = b"\x17"
_NO_GUESS = "\x01"  # a control, which no text is expected to have
# Beside UTF-8 that was read as Latin-1, this was windows-1252 punctuation.
_LONE_C1 = re.compile(f"{LEFTOVER}([\x80\x85\x91-\x97\x99])(?![^\0-\x7f])")
_NON_ASCII = re.compile(f"[^\0-\x7f{LEFTOVER}]+")


def is_flawless(undone: str) -> bool:
    try:
        undone.encode("utf-16-le")  # every sign is a lone surrogate
    except UnicodeEncodeError:
        return False
    return True


def undo(data: bytes, history: History) -> str:
    if history.wear is Wear.LOST and not history.misreadings:
        return _with_bytes_lost(data)
    text = decoder_for(history.saved_as).decode(data)
    for misreading in history.misreadings:
        text = undo_step(text, misreading, history.wear)
    return text


def undo_flawlessly(data: bytes, history: History) -> str | None:
    """None if the history leaves any flaw."""
    if history.saved_as is UTF8 and history.wear is Wear.NONE:
        with suppress(UnicodeError):
            text = data.decode()
            for written_in, read_as in history.misreadings:
                if written_in is not UTF8:
                    break
                text = misreader_for(read_as).encode(text).decode()
            else:
                return text
    text = undo(data, history)
    return text if is_flawless(text) else None


def undo_step(text: str, misreading: Misreading, wear: Wear = Wear.NONE) -> str:
    misreader = misreader_for(misreading.read_as)
    if misreading.written_in is not UTF8:
        return _from_legacy(text, misreader, misreading)
    if wear is not Wear.LOST and (undone := misreader.from_utf8(text)) is not None:
        return undone
    if misreading.read_as.is_single_byte:
        return _from_utf8_by_character(text, misreader, wear)
    return _from_utf8_by_run(text, misreader, wear)


def _from_legacy(text: str, misreader: Misreader, misreading: Misreading) -> str:
    def reread(data: bytes) -> str:
        decoded = decoder_for(misreading.written_in).decode(data)
        return decoded if is_flawless(decoded) else re.sub(MARKS, LOST + _NO_GUESS, decoded)

    if (data := misreader.bytes_of(text)) is not None:
        return reread(data)
    parts = misreader.lacking_runs(text)
    parts[::2] = [part if part.isascii() else reread(misreader.bytes_of(part) or b"") for part in parts[::2]]
    parts[1::2] = [LEFTOVER + part for part in parts[1::2]]
    return "".join(parts)


@cache
def _sequences(wear: Wear) -> re.Pattern[bytes]:
    """Runs of well-formed UTF-8, CESU-8's pairs included, and what wear leaves of single characters."""
    tail = rb"[\x80-\xbf]"
    whole = (
        rb"(?P<whole>(?:[\xc2-\xdf]~|\xe0[\xa0-\xbf]~|[\xe1-\xec\xee\xef]~~|\xed[\x80-\x9f]~"
        rb"|\xf0[\x90-\xbf]~~|[\xf1-\xf3]~~~|\xf4[\x80-\x8f]~~|\xed[\xa0-\xaf]~\xed[\xb0-\xbf]~)++)"
    )
    shape = rb"[\xc2-\xdf]~|[\xe0-\xef]~~|[\xf0-\xf4]~~~"
    patterns = [whole.replace(b"~", tail)]
    spaced = rb"(?P<spaced>%s)" % shape.replace(b"~", rb"[\x80-\xbf ]")
    if wear is Wear.SQUEEZED:
        # The space after à stayed, unless that starts a Portuguese word. Two spaces show that none was dropped.
        ends_word = rb"(?! s(?![\w'\x80-\xff])| qu(?:ele|ela|ilo))(?= [^\0-/:-?]|[\r\n]|\Z)"
        in_word = (
            rb"[\xce\xd0\xd7](?=[\xce-\xd7][\x80-\xbf])"  # Greek, Cyrillic and Hebrew each have such a letter
        )
        patterns += [rb"(?P<squeezed>\xc3%s|%s)" % (ends_word, in_word), rb"(?!\xc3  )" + spaced]
    elif wear is not Wear.NONE:
        patterns.append(spaced)
    if wear is Wear.LOST:
        # A closing quote or a no-break space after a question mark is only punctuation.
        without_lead = rb"\?(?![\x85\x92\x93\x94\xa0\xab\xbb\xbf](?![\x80-\xbfa-z]))[\x80-\xbf]{1,3}"
        cut = rb'(?:[\xc3\xce-\xd1]|[\xe0-\xef][\x80-\xbf])(?![^\t\r\n",;])'  # by a field's limit
        patterns.append(rb"(?P<lost>%s|%s|%s)" % (shape.replace(b"~", rb"[\x80-\xbf ?]"), without_lead, cut))
    return re.compile(b"|".join(patterns))


def _meaning(sequence: re.Match[bytes]) -> str | None:
    data = sequence[0]
    if sequence.lastgroup == "whole":
        return from_cesu(data) if b"\xed" in data else data.decode()
    if sequence.lastgroup == "lost":
        return LOST + guess_at(data)
    restored = data + b"\xa0" if sequence.lastgroup == "squeezed" else data.replace(b" ", b"\xa0")
    return restored.decode(errors="ignore") or None


def _from_utf8_by_character(text: str, misreader: Misreader, wear: Wear) -> str:
    if misreader.table[0xA0] != "\xa0" and wear is not Wear.LOST:
        wear = Wear.NONE
    # A single-byte page gives one byte for each character, so what is not UTF-8 can be put back as it was.
    parts, done = [], 0
    for sequence in _sequences(wear).finditer(misreader.lenient_bytes_of(text)):
        if meaning := _meaning(sequence):
            parts += [_left_over(text[done : sequence.start()]), meaning]
            done = sequence.end()
    undone = "".join(parts) + _left_over(text[done:])
    if misreader.charset is LATIN1:
        return _LONE_C1.sub(lambda left: left[1].encode("latin-1").decode("cp1252"), undone)
    return undone


def _left_over(text: str) -> str:
    return text if text.isascii() else _NON_ASCII.sub(LEFTOVER + r"\g<0>", text)


def _with_bytes_lost(data: bytes) -> str:
    """UTF-8 that nothing misread, but that a filter put question marks into."""
    parts, done, decode = [], 0, decoder_for(UTF8).decode
    for sequence in _sequences(Wear.LOST).finditer(data):
        if sequence.lastgroup == "lost":
            parts += [decode(data[done : sequence.start()]), LOST + guess_at(sequence[0])]
            done = sequence.end()
    return "".join(parts) + decode(data[done:])


def _from_utf8_by_run(text: str, misreader: Misreader, wear: Wear) -> str:
    def mended(run: re.Match[str]) -> str:
        data = misreader.lenient_bytes_of(run[0])
        decoded = data.decode(errors="replace")
        if FOREIGN not in data and "\ufffd" not in decoded + run[0]:
            return decoded
        if FOREIGN not in data and wear is Wear.LOST and b"?" in data:
            # One ? stands for two bytes, which may belong to two characters.
            return re.sub("[\ufffd?]*\ufffd[\ufffd?]*", f"{LOST}一", decoded)
        return LEFTOVER + run[0]

    runs = re.compile("[^\0-\x7f](?:[^\0-\x7f]|\\?)*") if wear is Wear.LOST else _NON_ASCII
    return runs.sub(mended, text)


@lru_cache(maxsize=1 << 10)
def guess_at(remains: bytes) -> str:
    """The commonest character whose UTF-8 starts as these remains do."""
    known = re.split(rb"[? ]", remains)[0]
    if not known:
        return "é" if len(remains) == 2 else "’"
    length = 2 if known[0] < 0xE0 else 3 if known[0] < 0xF0 else 4
    if length == 4:
        return "\U0001f600"
    bounds = [payload(known.ljust(length, filler)) for filler in (b"\x80", b"\xbf")]
    return likeliest_between(*bounds)
