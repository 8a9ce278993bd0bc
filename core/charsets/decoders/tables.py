"""Where our tables differ from the codecs that they rest on. docs/encodings.md gives the reasons.

Most differences are rows that another of CPython's codecs has right, and are taken from it when first needed.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from mojiscope.charsets.table import Charset, Family

Readings = dict[bytes, str]
UNDEFINED = ""


class Table(NamedTuple):
    base: str  # the Python codec that does the bulk of the work
    reads: Readings
    # A character in `reads` is written as its first sequence there, unless the base codec writes it well.
    writes: dict[str, bytes] | None = None  # the exceptions
    # A pattern for the sequences whose wrong reading cannot be told from the right reading of others.
    hidden: bytes = b""
    # The start of sequences that are read but never written. It occurs inside no other.
    read_only: bytes = b""


def _listed(entries: str) -> Readings:
    """From entries such as "A145‧": two bytes, then their character."""
    return {bytes.fromhex(entry[:4]): entry[4:] for entry in entries.split()}


def _pairs(first: int, last: int, trails: Iterable[int]) -> list[bytes]:
    codes = (lead << 8 | trail for trail in trails for lead in range(first >> 8, (last >> 8) + 1))
    return [code.to_bytes(2) for code in sorted(codes) if first <= code <= last]


def _as_read_by(codec: str, sequences: Iterable[bytes]) -> Readings:
    readings = {}
    for sequence in sequences:
        with suppress(UnicodeDecodeError):
            readings[sequence] = sequence.decode(codec)
    return readings


def _inverse(readings: Readings) -> dict[str, bytes]:
    return {text: sequence for sequence, text in readings.items()}


# Japanese

_EUC_TRAILS = range(0xA1, 0xFF)
_SHIFT_JIS_TRAILS = [*range(0x40, 0x7F), *range(0x80, 0xFD)]
# CPython reads JIS X 0212's tilde as the one in ASCII.
_TILDE = b"\x8f\xa2\xb7"
_WIDE_TILDE = {_TILDE: "～"}
_WINDOWS_SYMBOLS = _listed("A1C1～ A1C2∥ A1DD－ A1F1￠ A1F2￡ A2CC￢")
_NEC_ROW, _IBM_ROWS = (0xADA1, 0xADFE), (0xF9A1, 0xFCFE)


def _windows_rows(first: int, last: int) -> Readings:
    """Rows of cp932, at their places in EUC-JP."""
    in_euc = {}
    for pair in _pairs(first, last, _EUC_TRAILS):
        lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, len(_SHIFT_JIS_TRAILS))
        in_euc[bytes([lead + (0x81 if lead < 0x1F else 0xC1), _SHIFT_JIS_TRAILS[trail]])] = pair
    return {in_euc[sequence]: text for sequence, text in _as_read_by("cp932", in_euc).items()}


def _ibm_extension() -> Readings:
    return _as_read_by("cp932", _pairs(0xFA40, 0xFC4B, _SHIFT_JIS_TRAILS))


def _cp932() -> Table:
    # CPython prefers NEC's copy of these characters, in rows ED and EE. Windows never writes it.
    ibm = {text: pair for pair, text in _ibm_extension().items() if text.encode("cp932")[0] in b"\xed\xee"}
    return Table("cp932", dict.fromkeys((b"\xa0", b"\xfd", b"\xfe", b"\xff"), UNDEFINED), ibm)


def _windows_pairs() -> Readings:
    return _WINDOWS_SYMBOLS | _windows_rows(*_NEC_ROW) | _windows_rows(*_IBM_ROWS)


def _cp51932() -> Table:
    # Browsers read JIS X 0212, but Windows does not, so neither of them writes it.
    return Table("euc_jp", _windows_pairs() | _WIDE_TILDE, hidden=_TILDE, read_only=b"\x8f")


def _euc_jp_ms() -> Table:
    nec = _windows_rows(*_NEC_ROW)
    ibm = [
        text
        for text in _ibm_extension().values()
        if text == "№" or not (text in "￢￤" or text.encode("euc_jp", "ignore"))
    ]
    user_rows = _pairs(0xF5A1, 0xFEFE, _EUC_TRAILS)
    reads = _WINDOWS_SYMBOLS | nec | _WIDE_TILDE | {b"\x8f\xa2\xc3": "￤"}
    reads |= zip((b"\x8f" + pair for pair in _pairs(0xF3F3, 0xF4FE, _EUC_TRAILS)), ibm, strict=True)
    reads |= zip([*user_rows, *(b"\x8f" + pair for pair in user_rows)], map(chr, count(0xE000)), strict=False)
    return Table("euc_jp", reads, {"№": _inverse(nec)["№"]}, hidden=_TILDE)


def _cp50221() -> Table:
    """In ISO-2022 a sequence is a character with the shifts into and out of its set."""
    pairs = _windows_pairs()
    reads = {
        shift + bytes(byte & 0x7F for byte in pair) + b"\x1b(B": text
        for shift in (b"\x1b$B", b"\x1b$@")
        for pair, text in pairs.items()
    }
    return Table("iso2022_jp_ext", reads, read_only=b"\x1b$(D")


# Simplified Chinese

_EURO = {b"\x80": "€"}
# The 2005 and 2022 editions took these out of the Private Use Area.
_GB18030_TODAY = _listed(
    "A8BCḿ A6D9︐ A6DA︒ A6DB︑ A6DC︓ A6DD︔ A6DE︕ A6DF︖ A6EC︗ A6ED︘ A6F3︙ "
    "FE59龴 FE61龵 FE66龶 FE67龷 FE6D龸 FE7E龹 FE90龺 FEA0龻"
)


def _gb18030(more: Readings) -> Table:
    reads = _GB18030_TODAY | {b"\x81\x35\xf4\x37": "\ue7c7"} | more
    return Table("gb18030", reads, _inverse(_GB18030_TODAY))


# Traditional Chinese

_BIG5_TRAILS = [*range(0x40, 0x7F), *range(0xA1, 0xFF)]
_CONTROL_PICTURES = dict(
    zip(_pairs(0xA3C0, 0xA3E0, _BIG5_TRAILS), map(chr, [*range(0x2400, 0x2420), 0x2421]), strict=True)
)
# HKSCS leaves these out of the ETEN rows, since it has them elsewhere.
_ETEN_REPEATS = _listed("C6CF廴 C6D3无 C6D5癶 C6D7隶 C6DE〃 C6DF仝")
_HKSCS_2008 = (
    "㡵𡵓𣚞𦀡㻬𥣞㫵竼龗𤅡𨤍𣇪𠪊𣉞䌊蒄龖鐯䤰蘓墖靊鈘秐稲晠権袝瑌篅枂稬剏遆"
    "㓦珄𥶹瓆鿇垳䤯呌䄱𣚎堘穲𧭥讏䚮𦺈䆁𥶙箮𢒼鿈𢓁𢓉𢓌鿉蔄𣖻䂴鿊䓡𪷿拁灮鿋"
)
# Second places of a character, which HKSCS keeps only for old files.
_HKSCS_COMPATIBILITY = (
    "8E69箸 8E6F簆 8E7E糎 8EAB緒 8EB4縝 8ECD者 8ED0耨 8F57菁 8F69蒨 8F6E萏 8FCB覦 8FCC覩 8FFE起 906D都 "
    "907A銹 90DC靜 90F1響 91BF鼖 9244蔃 92AF兙 92B0兛 92B1兝 92B2兞 92C8鍮 92D1瑹 9447浧 94CA禛 95D9邗 "
    "9644靝 96ED瀞 96FC嬨 9B76爁 9B78矗 9B7B纇 9BC6駖 9BDE釔 9BEC惞 9BF6澶 9C42輶 9C53侻 9C62營 9C68鄄 "
    "9C6B鷰 9C77菏 9CBC尐 9CBD秣 9CD0婧 9D57輋 9D5A筑 9DC4拐 9EA9恢 9EEF痹 9EFD汊 9F60鬮 9F66鼗 9FCB僭 "
    "9FD8弌 A063蠏 A077拎 A0D5瑨 A0DF煢 A0E4牐 FA5F倩 FA66偽 FABD包 FAC5卄 FAD5卿 FB48嘅 FBB8婷 FBF3幵 "
    "FBF9廐 FC4F彘 FC6C悤 FCB9撐 FCE2晴 FCF1杞 FDB7沜 FDB8渝 FDBB港 FDF1煮 FE52猪 FE6F瑜 FEAA瓩 FEDD砉"
)


def _cp950(more: Readings) -> Table:
    eten = _as_read_by("big5hkscs", _pairs(0xC6A1, 0xC8FE, _BIG5_TRAILS))
    return Table("cp950", eten | _ETEN_REPEATS | _CONTROL_PICTURES | more)


def _hkscs() -> Table:
    newest = dict(zip(_pairs(0x877A, 0x87DF, _BIG5_TRAILS), _HKSCS_2008, strict=True))
    return Table("big5hkscs", newest | _ETEN_REPEATS | _CONTROL_PICTURES)


def _big5_whatwg() -> Table:
    symbols = _as_read_by("cp950", _pairs(0xA140, 0xA3E1, _BIG5_TRAILS))
    reads = _hkscs().reads | symbols | _listed(_HKSCS_COMPATIBILITY)
    writes = _inverse(_listed("A27E╭ A2A1╮ A2A2╰ A2A3╯ C6CF廴 C6D3无 C6D5癶 C6DF仝"))
    # The base codec reads A241 and A242 as it reads A1FE and A240.
    return Table("big5hkscs", reads, writes, hidden=rb"\xa2[\x41\x42]")


_TABLES: dict[str, Callable[[], Table]] = {
    "windows-31j": _cp932,
    "euc-jp": lambda: Table("euc_jp", _WIDE_TILDE, hidden=_TILDE),
    "cp51932": _cp51932,
    "euc-jp-ms": _euc_jp_ms,
    "euc-jis-2004": lambda: Table("euc_jis_2004", _WIDE_TILDE, hidden=_TILDE),
    "cp50221": _cp50221,
    "iso-2022-jp-ext": lambda: Table(
        "iso2022_jp_ext", {b'\x1b$(D"7\x1b(B': "～"}, hidden=rb'\x1b\$\(D[^\x1b]*"7'
    ),
    "gbk": lambda: Table("gbk", _EURO),
    "gb18030": lambda: _gb18030({}),
    "gb18030-whatwg": lambda: _gb18030(_EURO | {b"\xa3\xa0": "\u3000"}),
    "big5": lambda: _cp950(_listed("F9FE￭")),
    "cp950": lambda: _cp950({}),
    "big5-hkscs": _hkscs,
    "big5-whatwg": _big5_whatwg,
    # CPython alone reads the filler and three letters as one syllable.
    "euc-kr": lambda: Table("euc_kr", {b"\xa4\xd4": "\u3164"}, hidden=rb"\xa4\xd4\xa4"),
}


def table_for(charset: Charset) -> Table:
    """For a multi-byte or ISO-2022 encoding."""
    return _TABLES[charset.name]() if charset.name in _TABLES else Table(charset.codec, {})


# Single bytes

_EBCDIC_LINE_ENDS = {0x15: "\x85", 0x25: "\n"}
_BELARUSIAN = {0xAE: "ў", 0xBE: "Ў"}
_CODE_PAGES = {
    "windows-1255": {0xCA: "\u05ba"},
    "koi8-u-whatwg": _BELARUSIAN,
    "koi8-ru": _BELARUSIAN | dict(zip(b"\x93\x96\x97\x98\x99\x9b\x9c\x9d\x9f", "“”—№™»®«¤", strict=True)),
    "cp856": {0xEE: "‾", 0xFA: "•"},
    "cp1006": {0xB2: "\uf8fb"},  # CPython reads it as it reads B1
    "ibm273": {0xBC: "¯"},
    "ibm1047-swaplfnl": {0x15: "\n", 0x25: "\x85"},
    "cp875": dict.fromkeys(b"\xdc\xe1\xec\xed\xfc\xfd", UNDEFINED),
}


def changed_bytes(charset: Charset) -> dict[int, str]:
    """For a single-byte encoding."""
    line_ends = _EBCDIC_LINE_ENDS if charset.family is Family.EBCDIC else {}
    return line_ends | _CODE_PAGES.get(charset.name, {})
