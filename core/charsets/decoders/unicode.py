"""UTF-8, UTF-16 and UTF-32, and UCS-2."""

import codecs
import re

from mojiscope.charsets.decoders.base import MARK, OneToOne, Read, mark_for, unmarked

_REPLACEMENT = "\ufffd".encode()
# A real U+FFFD, or two or three bytes of a longer character. Leading with a class lets `re` skip other bytes quickly.
_CUT_OR_REPLACEMENT = (
    rb"([\xe0-\xf4][\x80-\xbf](?<!\xe0[\x80-\x9f]|\xed[\xa0-\xbf]|\xf0[\x80-\x8f]|\xf4[\x90-\xbf])"
    rb"(?:(?<=\xef\xbf)\xbd|(?:(?<=[\xf0-\xf4].)[\x80-\xbf])?(?![\x80-\xbf])))"
)


class _UnicodeForm(OneToOne):
    def length(self, text: str) -> int:
        return len(text.encode(self.charset.codec))

    def read_sample(self, sample: bytes) -> str | None:
        try:
            return codecs.getincrementaldecoder(self.charset.codec)().decode(sample)
        except UnicodeDecodeError:
            return None


class Utf8(_UnicodeForm):
    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        if errors != MARK:
            return data.decode("utf-8", errors)
        # A handler written in Python would be called for every fault. Most are single bytes, which `replace` can mark.
        text = data.decode("utf-8", "replace")
        if "\ufffd" not in text:
            return text
        if _REPLACEMENT not in data and len(text) == len(data.decode("utf-8", "surrogateescape")):
            return text.replace("\ufffd", mark_for(1))
        parts = re.split(_CUT_OR_REPLACEMENT, data)
        texts = [part.decode("utf-8", "replace").replace("\ufffd", mark_for(1)) for part in parts]
        texts[1::2] = ["\ufffd" if part == _REPLACEMENT else mark_for(len(part)) for part in parts[1::2]]
        return "".join(texts)

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        near = read(offset - 3, offset + 1)
        back = len(near) - len(near.rstrip(bytes(range(0x80, 0xC0))))
        if back == len(near):
            return offset  # only stray continuation bytes, each its own fault
        offset -= back
        pair = read(offset - 3, offset + 2)
        second_half_of_cesu = (
            b"\xed\xa0" <= pair[:2] <= b"\xed\xaf" and b"\xed\xb0" <= pair[3:] <= b"\xed\xbf"
        )
        return offset - 3 if second_half_of_cesu and 0x80 <= pair[2] < 0xC0 else offset


class Utf16(_UnicodeForm):
    code_unit = 2

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        offset -= offset % 2
        before = read(offset - 2, offset).decode(self.charset.codec, "surrogatepass")
        return offset - 2 if "\ud800" <= before <= "\udbff" else offset


class Ucs2(Utf16):
    """UTF-16 without surrogate pairs: each half is a fault, and so a pair that was written does not read back."""

    def decode(self, data: bytes, errors: str = MARK, state: bytes = b"") -> str:
        marked = super().decode(data)
        if 2 * len(marked) < len(data):
            marked = re.sub("[\U00010000-\U0010ffff]", 2 * mark_for(2), marked)
        return unmarked(marked, errors)


class Utf32(_UnicodeForm):
    code_unit = 4

    def boundary(self, read: Read, offset: int, known: dict[int, bytes]) -> int:
        return offset - offset % 4
