"""Encoding names as people type them."""

import re
from collections.abc import Iterator
from encodings.aliases import aliases as python_aliases
from functools import cache
from typing import NamedTuple
lazy from difflib import get_close_matches

from mojiscope.charsets.table import CHARSETS, Charset
from mojiscope.errors import Problem


class Choice(NamedTuple):
    """An encoding as it was asked for."""

    charset: Charset
    with_bom: bool = False  # utf-8-sig, utf-16, utf-32

    @property
    def leaves_order_open(self) -> bool:
        return self.with_bom and not self.charset.extends_ascii


_WITH_BOM = {
    "utf-8": "utf8sig utf8bom utf8withbom",
    "utf-16le": "utf16 u16 ucs2 unicode csunicode iso10646ucs2",
    "utf-32le": "utf32 u32 iso10646ucs4 csucs4",
}

# What Python's aliases and the rules in `find` leave out, without punctuation.
_LABELS = {
    "utf-8": "utf8mb4 utf8mb3 unicode11utf8 unicode20utf8 xunicode20utf8 al32utf8 utf8nobom cp1208",
    "utf-16le": "unicodefeff unicodelittle cp1200 al16utf16le",
    "utf-16be": "unicodefffe unicodebig bigendianunicode cp1201 al16utf16",
    "utf-32le": "ucs4le cp12000",
    "utf-32be": "ucs4 ucs4be cp12001",
    "us-ascii": "cp20127 us7ascii",
    "windows-1250": "msee",
    "windows-1251": "mscyrl",
    "windows-1252": "ansi msansi winlatin1",
    "windows-1253": "msgreek",
    "windows-1254": "msturk",
    "windows-1255": "mshebr",
    "windows-1256": "msarab",
    "windows-1257": "winbaltrim",
    "iso-8859-6": "iso88596e iso88596i cp708",
    "iso-8859-7": "suneugreek",
    "iso-8859-8": "iso88598e iso88598i visual logical cp38598",
    "iso-8859-15": "csisolatin9 latin0",
    "tis-620": "th8tisascii",
    "koi8-r": "koi koi8 cp20866 cl8koi8r",
    "koi8-u": "cp21866 cl8koi8u",
    "macintosh": "mac xmacroman cp10000 we8macroman8 we8macroman8s",
    "x-mac-arabic": "cp10004",
    "x-mac-greek": "cp10006",
    "x-mac-cyrillic": "xmacukrainian macukrainian macuk cp10007 cp10017",
    "x-mac-romanian": "cp10010",
    "x-mac-ce": "macce cp10029",
    "x-mac-icelandic": "cp10079",
    "x-mac-turkish": "cp10081",
    "x-mac-croatian": "cp10082",
    "ibm866": "alt",
    "ibm00858": "pcmultilingual850euro",
    "hp-roman8": "hp8 we8roman8",
    "shift_jis": "xsjis",
    "windows-31j": "sjiswin sjisopen ja16sjistilde",
    "euc-jp": "xeucjp cseucpkdfmtjapanese extendedunixcodepackedformatforjapanese cp20932 ja16euc",
    "euc-jp-ms": "eucjpwin eucjpopen",
    "shift_jis-2004": "shiftjisx0213",
    "euc-jis-2004": "eucjisx0213",
    "iso-2022-jp": "cp50220",
    "iso-2022-kr": "cp50225",
    "gb2312": "cp20936 cp51936 zhs16cgb231280",
    "gbk": "xgbk zhs16gbk",
    "gb18030": "cp54936 zhs32gb18030",
    "big5": "cnbig5 xxbig5 bigfive zht16big5",
    "cp950": "zht16mswin950",
    "big5-hkscs": "zht16hkscs",
    "euc-kr": "cp51949 cp20949 ko16ksc5601",
    # Mail and web pages with the first four labels hold Microsoft's superset.
    "cp949": "ksc56011987 ksc56011989 csksc56011987 isoir149 ko16mswin949",
    "ibm037": "ebcdic",
    "ibm01140": "ebcdicus37euro",
    "ibm01141": "ebcdicde273euro",
    "ibm01148": "ebcdicinternational500euro",
    "ibm273": "cp20273",
    "ibm277": "cp20277 ebcdiccpdk ebcdiccpno",
    "ibm278": "cp20278 ebcdiccpfi ebcdiccpse",
    "ibm280": "cp20280 ebcdiccpit",
    "ibm284": "cp20284 ebcdiccpes",
    "ibm285": "cp20285 ebcdiccpgb",
    "ibm297": "cp20297 ebcdiccpfr",
    "ibm424": "cp20424",
    "ibm870": "ebcdiccproece ebcdiccpyu",
    "cp1025": "cp21025",
}

# Names that their owners disagree on. `find` gives what browsers and XML mean; a person is asked.
_AMBIGUOUS = {
    "unicode": "utf-8 (as PostgreSQL means it) or utf-16 (as Windows does)",
    "ucs2 iso10646ucs2 csunicode": "ucs-2le (as iconv means it), ucs-2be (as MySQL does) or utf-16 (with a BOM)",
    "iso10646ucs4 csucs4": "utf-32be or utf-32 (with a BOM)",
    "sqlascii binary": "any encoding, since the database checks none; `mojiscope detect` suggests one",
    "win": "windows-1251 (as PostgreSQL means it) or another Windows code page",
    "ja16sjis": "shift_jis or windows-31j: Oracle has the wave dash of the first and the rest of the second",
}

_UNSUPPORTED = (
    "utf7 unicode11utf7 cp65000 hz hzgb2312 cp52936 iso2022cn iso2022cnext euctw zht32euc xuserdefined "
    "replacement viscii vscii tcvn tcvn5712 iso2022jp1 iso2022jp2 iso2022jp3 iso2022jp2004 cp50222 cesu8 "
    "muleinternal dec8 swe7 armscii8 geostd8 keybcs2"
)
_CODE_PAGE = r"(?:x?cp|xwindows|windows|win|ibm|ccsid|ms|dos|oem|)0*(\d{1,5})"
# Oracle's names are a region, the bits of a character and the standard, as in WE8ISO8859P1.
_ORACLE_CODE_PAGE = r"[a-z]{1,3}8(?:mswin|pc|ebcdic)(\d{2,4})"
_ORACLE_ISO = r"[a-z]{1,3}8iso8859p(\d+)"
_WINDOWS_ISO_8859 = 28590  # plus the number of the part


def _key(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


@cache
def _choices() -> dict[str, Choice]:
    # Where several encodings rest on one codec, its name means the first of them.
    by_codec = {_key(charset.codec): Choice(charset) for charset in reversed(CHARSETS.values())}
    by_codec["latin1"] = by_codec["iso88591"]
    known = {
        _key(alias): by_codec[key]
        for alias, codec in python_aliases.items()
        if (key := _key(codec)) in by_codec
    }
    known |= by_codec | {_key(name): Choice(charset) for name, charset in CHARSETS.items()}
    for name, charset in CHARSETS.items():
        if part := re.fullmatch(r"iso-8859-(\d+)", name):
            known[f"cp{_WINDOWS_ISO_8859 + int(part[1])}"] = Choice(charset)
    for table in (_LABELS, _WITH_BOM):
        for name, labels in table.items():
            known |= dict.fromkeys(labels.split(), Choice(CHARSETS[name], table is _WITH_BOM))
    return known


def _spellings(label: str) -> Iterator[str]:
    """The keys that a name may be listed under."""
    key = _key(label)
    yield key
    # IANA gives each name an alias that starts with cs.
    yield (key := key.removeprefix("cs"))
    if page := re.fullmatch(_CODE_PAGE, key) or re.fullmatch(_ORACLE_CODE_PAGE, key):
        yield f"cp{page[1]:0>3}"
    if part := re.fullmatch(_ORACLE_ISO, key):
        yield f"iso8859{part[1]}"


def find(label: str) -> Choice | None:
    if label in CHARSETS:
        return Choice(CHARSETS[label])
    return next(filter(None, map(_choices().get, _spellings(label))), None)


def resolve(label: str) -> Choice:
    """The encoding that a person asked for."""
    for keys, meanings in _AMBIGUOUS.items():
        if _key(label) in keys.split():
            raise Problem(f"the name {label} is ambiguous, so give another: it can be {meanings}")
    if choice := find(label):
        return choice
    listing = "`mojiscope encodings` lists them all"
    if not set(_spellings(label)).isdisjoint(_UNSUPPORTED.split()):
        raise Problem(f"{label} is not among the supported encodings; {listing}")
    near = dict.fromkeys(
        _choices()[key].charset.name for key in get_close_matches(_key(label), _choices(), 6, 0.5)
    )
    hint = f"the nearest known names are {', '.join(list(near)[:3])}; " if near else ""
    raise Problem(f"unknown text encoding '{label}': {hint}{listing}")


def labels_of(charset: Charset) -> list[str]:
    """The listed names, without punctuation. The rules of `find` accept more."""
    ambiguous = " ".join(_AMBIGUOUS).split()
    return [key for key, choice in _choices().items() if choice.charset == charset and key not in ambiguous]


def matches(charset: Charset, typed: str) -> bool:
    """Whether a partly typed name or description could mean this encoding."""
    key = _key(typed)
    if key in _key(charset.name) or key in _key(charset.title):
        return True
    return any(label.startswith(key) for label in labels_of(charset))
