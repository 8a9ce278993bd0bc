"""Encoding names as people type them."""

import re
from encodings.aliases import aliases as python_aliases
from functools import cache
from typing import NamedTuple

from mojiscope.core.charsets import CHARSETS, Charset
from mojiscope.core.errors import Problem


class Choice(NamedTuple):
    """An encoding as it was asked for."""

    charset: Charset
    with_bom: bool = False  # utf-8-sig, utf-16, utf-32

    @property
    def leaves_order_open(self) -> bool:
        return self.with_bom and not self.charset.extends_ascii


_WITH_BOM = {
    "utf-8": "utf8sig utf8bom utf8withbom",
    "utf-16le": "utf16 u16 ucs2 unicode csunicode iso10646ucs2 csutf16",
    "utf-32le": "utf32 u32 ucs4 iso10646ucs4 csutf32",
}

# What Python's aliases and the code page rule leave out, without punctuation.
_LABELS = {
    "utf-8": "utf8mb4 utf8mb3 unicode11utf8 unicode20utf8 xunicode20utf8 al32utf8 csutf8 utf8nobom",
    "utf-16le": "ucs2le unicodefeff unicodelittle cp1200",
    "utf-16be": "ucs2be unicodefffe unicodebig bigendianunicode cp1201",
    "utf-32le": "ucs4le cp12000",
    "utf-32be": "ucs4be cp12001",
    "us-ascii": "cp20127",
    "windows-1250": "msee",
    "windows-1251": "mscyrl",
    "windows-1252": "ansi msansi winlatin1 we8mswin1252",
    "windows-1253": "msgreek",
    "windows-1254": "msturk",
    "windows-1255": "mshebr",
    "windows-1256": "msarab",
    "windows-1257": "winbaltrim",
    "iso-8859-1": "cp28591",
    "iso-8859-2": "cp28592",
    "iso-8859-6": "iso88596e iso88596i csiso88596e csiso88596i",
    "iso-8859-7": "suneugreek",
    "iso-8859-8": "iso88598e iso88598i csiso88598e csiso88598i visual logical",
    "iso-8859-15": "csisolatin9 latin0 cp28605",
    "koi8-r": "koi koi8 cp20866",
    "koi8-u": "koi8ru cp21866",
    "macintosh": "mac csmacintosh xmacroman cp10000",
    "x-mac-cyrillic": "xmacukrainian macukrainian macuk cp10007",
    "x-mac-ce": "macce",
    "shift_jis": "xsjis",
    "windows-31j": "cswindows31j sjiswin sjisopen",
    "euc-jp": "xeucjp cseucpkdfmtjapanese",
    "shift_jis-2004": "shiftjisx0213",
    "euc-jis-2004": "eucjisx0213",
    "gb2312": "csgb2312",
    "gbk": "xgbk",
    "gb18030": "cp54936",
    "big5": "cnbig5 xxbig5 bigfive",
    "euc-kr": "cseuckr",
    # Mail and web pages with these labels hold Microsoft's superset.
    "cp949": "ksc56011987 ksc56011989 csksc56011987 isoir149",
    "ibm037": "ebcdic",
}

_UNSUPPORTED = (
    "utf7 unicode11utf7 hz hzgb2312 iso2022cn iso2022cnext euctw xuserdefined replacement viscii "
    "iso2022jp1 iso2022jp2 iso2022jp3 iso2022jp2004"
)
_CODE_PAGE = r"(?:x?cp|xwindows|windows|win|csibm|ibm|ms|dos|oem|)0*(\d+)"


def _key(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


@cache
def _choices() -> dict[str, Choice]:
    by_codec = {_key(charset.codec): Choice(charset) for charset in CHARSETS.values()}
    by_codec["latin1"] = by_codec["iso88591"]
    known = {
        _key(alias): by_codec[key]
        for alias, codec in python_aliases.items()
        if (key := _key(codec)) in by_codec
    }
    known |= by_codec | {_key(name): Choice(charset) for name, charset in CHARSETS.items()}
    for table in (_LABELS, _WITH_BOM):
        for name, labels in table.items():
            known |= dict.fromkeys(labels.split(), Choice(CHARSETS[name], table is _WITH_BOM))
    return known


def find(label: str) -> Choice | None:
    if label in CHARSETS:
        return Choice(CHARSETS[label])
    key, known = _key(label), _choices()
    if key not in known and (page := re.fullmatch(_CODE_PAGE, key)):
        key = f"cp{page[1]:0>3}"
    return known.get(key)


def resolve(label: str) -> Choice:
    if choice := find(label):
        return choice
    listing = "`mojiscope encodings` lists them all"
    if _key(label) in _UNSUPPORTED.split():
        raise Problem(f"{label} is not among the supported encodings; {listing}")
    from difflib import get_close_matches

    near = dict.fromkeys(
        _choices()[key].charset.name for key in get_close_matches(_key(label), _choices(), 6, 0.5)
    )
    hint = f"the nearest known names are {', '.join(list(near)[:3])}; " if near else ""
    raise Problem(f"unknown text encoding '{label}': {hint}{listing}")


def labels_of(charset: Charset) -> list[str]:
    """Every accepted name, without punctuation."""
    return [key for key, choice in _choices().items() if choice.charset == charset]


def matches(charset: Charset, typed: str) -> bool:
    """Whether a partly typed name or description could mean this encoding."""
    key = _key(typed)
    if key in _key(charset.name) or key in _key(charset.title):
        return True
    return any(label.startswith(key) for label in labels_of(charset))
