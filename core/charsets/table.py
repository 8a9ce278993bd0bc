"""The table of supported encodings."""

from enum import Enum
from typing import NamedTuple


class Family(Enum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"
    SINGLE_BYTE = "single-byte"
    EBCDIC = "ebcdic"
    MULTI_BYTE = "multi-byte"
    ISO2022 = "iso-2022"

    __hash__ = object.__hash__  # Enum's own is written in Python, and every charset is hashed by way of it


class Charset(NamedTuple):
    name: str  # IANA's where there is one, in lower case
    codec: str  # Python's nearest; only `decoders.decoder_for` has the corrected tables
    family: Family
    title: str

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """There is one of each, also after the way from another process."""
        return _named, (self.name,)

    @property
    def is_unicode(self) -> bool:
        return self.family in (Family.UTF8, Family.UTF16, Family.UTF32)

    @property
    def is_utf(self) -> bool:
        """Whether it is a form of Unicode that holds every character, as UCS-2 does not."""
        return self.name.startswith("utf-")

    @property
    def is_single_byte(self) -> bool:
        return self.family in (Family.SINGLE_BYTE, Family.EBCDIC)

    @property
    def extends_ascii(self) -> bool:
        """Whether ASCII text is stored as ASCII bytes."""
        return self.family not in (Family.UTF16, Family.UTF32, Family.EBCDIC)

    @property
    def bom(self) -> bytes:
        return "\ufeff".encode(self.codec) if self.is_unicode else b""


# Name, codec and title. Within a family, the more widely used come first.
_TABLE = {
    Family.UTF8: "utf-8 utf-8 Unicode",
    Family.UTF16: """utf-16le utf-16-le Unicode, little-endian (Windows)
        utf-16be utf-16-be Unicode, big-endian
        ucs-2le utf-16-le Unicode up to U+FFFF, little-endian
        ucs-2be utf-16-be Unicode up to U+FFFF, big-endian""",
    Family.UTF32: """utf-32le utf-32-le Unicode, little-endian
        utf-32be utf-32-be Unicode, big-endian""",
    Family.SINGLE_BYTE: """us-ascii ascii ASCII, 7-bit
        windows-1252 cp1252 Western European (Windows "ANSI")
        iso-8859-1 iso8859-1 Western European (Latin-1)
        iso-8859-15 iso8859-15 Western European with euro (Latin-9)
        windows-1250 cp1250 Central European (Windows)
        windows-1251 cp1251 Cyrillic (Windows)
        windows-1253 cp1253 Greek (Windows)
        windows-1254 cp1254 Turkish (Windows)
        windows-1255 cp1255 Hebrew (Windows)
        windows-1256 cp1256 Arabic (Windows)
        windows-1257 cp1257 Baltic (Windows)
        windows-1258 cp1258 Vietnamese (Windows)
        windows-874 cp874 Thai (Windows)
        iso-8859-2 iso8859-2 Central European (Latin-2)
        iso-8859-3 iso8859-3 Maltese, Esperanto (Latin-3)
        iso-8859-4 iso8859-4 Baltic (Latin-4)
        iso-8859-5 iso8859-5 Cyrillic
        iso-8859-6 iso8859-6 Arabic
        iso-8859-7 iso8859-7 Greek
        iso-8859-8 iso8859-8 Hebrew
        iso-8859-9 iso8859-9 Turkish (Latin-5)
        iso-8859-10 iso8859-10 Nordic (Latin-6)
        iso-8859-11 iso8859-11 Thai
        iso-8859-13 iso8859-13 Baltic (Latin-7)
        iso-8859-14 iso8859-14 Celtic (Latin-8)
        iso-8859-16 iso8859-16 South-Eastern European (Latin-10)
        tis-620 tis-620 Thai
        koi8-r koi8-r Russian
        koi8-u koi8-u Ukrainian
        koi8-u-whatwg koi8-u Ukrainian and Belarusian, as browsers read KOI8-U
        koi8-ru koi8-u Ukrainian and Belarusian, with more punctuation
        koi8-t koi8-t Tajik
        kz-1048 kz1048 Kazakh
        ptcp154 ptcp154 Central Asian Cyrillic
        macintosh mac-roman Western European (Mac Roman)
        x-mac-cyrillic mac-cyrillic Cyrillic (Mac)
        x-mac-ce mac-latin2 Central European (Mac)
        x-mac-greek mac-greek Greek (Mac)
        x-mac-turkish mac-turkish Turkish (Mac)
        x-mac-icelandic mac-iceland Icelandic (Mac)
        x-mac-croatian mac-croatian Croatian (Mac)
        x-mac-romanian mac-romanian Romanian (Mac)
        x-mac-arabic mac-arabic Arabic (Mac)
        x-mac-farsi mac-farsi Persian (Mac)
        ibm437 cp437 United States (DOS)
        ibm850 cp850 Western European (DOS)
        ibm852 cp852 Central European (DOS)
        ibm866 cp866 Russian (DOS)
        ibm855 cp855 Cyrillic (DOS)
        ibm857 cp857 Turkish (DOS)
        ibm00858 cp858 Western European with euro (DOS)
        ibm860 cp860 Portuguese (DOS)
        ibm861 cp861 Icelandic (DOS)
        ibm862 cp862 Hebrew (DOS)
        ibm863 cp863 Canadian French (DOS)
        ibm864 cp864 Arabic (DOS)
        ibm865 cp865 Nordic (DOS)
        ibm869 cp869 Greek (DOS)
        ibm775 cp775 Baltic (DOS)
        cp720 cp720 Arabic (DOS)
        cp737 cp737 Greek (DOS)
        cp856 cp856 Hebrew (DOS)
        cp1125 cp1125 Ukrainian (DOS)
        cp1006 cp1006 Urdu (IBM)
        hp-roman8 hp-roman8 Western European (HP)""",
    Family.MULTI_BYTE: """shift_jis shift_jis Japanese
        windows-31j cp932 Japanese (Windows, cp932)
        euc-jp euc_jp Japanese (Unix)
        cp51932 euc_jp Japanese (EUC-JP of Windows and browsers)
        euc-jp-ms euc_jp Japanese (EUC-JP of MySQL's eucjpms)
        shift_jis-2004 shift_jis_2004 Japanese (JIS X 0213)
        euc-jis-2004 euc_jis_2004 Japanese (Unix, JIS X 0213)
        gb2312 gb2312 Simplified Chinese
        gbk gbk Simplified Chinese (Windows, cp936)
        gb18030 gb18030 Chinese, and the rest of Unicode
        gb18030-whatwg gb18030 Chinese, as browsers read GBK and GB18030
        big5 big5 Traditional Chinese
        cp950 cp950 Traditional Chinese (Windows)
        big5-hkscs big5hkscs Traditional Chinese (Hong Kong)
        big5-whatwg big5hkscs Traditional Chinese, as browsers read Big5
        euc-kr euc_kr Korean
        cp949 cp949 Korean (Windows, UHC)
        johab johab Korean""",
    Family.ISO2022: """iso-2022-jp iso2022_jp Japanese (mail)
        cp50221 iso2022_jp_ext Japanese (mail of Windows and browsers)
        iso-2022-jp-ext iso2022_jp_ext Japanese (mail, with half-width kana)
        iso-2022-kr iso2022_kr Korean (mail)""",
    Family.EBCDIC: """ibm037 cp037 EBCDIC, United States
        ibm500 cp500 EBCDIC, international
        ibm1047 cp1047 EBCDIC, Latin-1
        ibm1047-swaplfnl cp1047 EBCDIC, z/OS Unix (byte 15 is LF)
        ibm01140 cp1140 EBCDIC, United States with euro
        ibm01141 cp1141 EBCDIC, German with euro
        ibm01148 cp1148 EBCDIC, international with euro
        ibm273 cp273 EBCDIC, German
        ibm277 cp277 EBCDIC, Danish and Norwegian
        ibm278 cp278 EBCDIC, Finnish and Swedish
        ibm280 cp280 EBCDIC, Italian
        ibm284 cp284 EBCDIC, Spanish
        ibm285 cp285 EBCDIC, United Kingdom
        ibm297 cp297 EBCDIC, French
        ibm424 cp424 EBCDIC, Hebrew
        ibm870 cp870 EBCDIC, Central European
        ibm1026 cp1026 EBCDIC, Turkish
        cp875 cp875 EBCDIC, Greek
        cp1025 cp1025 EBCDIC, Cyrillic""",
}

CHARSETS = {
    name: Charset(name, codec, family, title)
    for family, rows in _TABLE.items()
    for name, codec, title in (row.split(maxsplit=2) for row in rows.splitlines())
}


def _named(name: str) -> Charset:
    return CHARSETS[name]


UTF8 = CHARSETS["utf-8"]
UTF16LE = CHARSETS["utf-16le"]
UTF16BE = CHARSETS["utf-16be"]
UTF32LE = CHARSETS["utf-32le"]
UTF32BE = CHARSETS["utf-32be"]
ASCII = CHARSETS["us-ascii"]
LATIN1 = CHARSETS["iso-8859-1"]
WINDOWS_1252 = CHARSETS["windows-1252"]
UNICODE_FORMS = (UTF8, UTF16LE, UTF16BE, UTF32LE, UTF32BE)

_SUPERSETS = {
    "us-ascii": "windows-1252",
    "iso-8859-1": "windows-1252",
    "iso-8859-9": "windows-1254",
    "iso-8859-11": "windows-874",
    "tis-620": "windows-874",
    "shift_jis": "windows-31j",
    "euc-jp": "cp51932 euc-jp-ms",
    "iso-2022-jp": "cp50221 iso-2022-jp-ext",
    "gb2312": "gbk gb18030 gb18030-whatwg",
    "gbk": "gb18030 gb18030-whatwg",
    "gb18030": "gb18030-whatwg",
    "euc-kr": "cp949",
    "big5": "big5-whatwg",
    "cp950": "big5-whatwg",
    "big5-hkscs": "big5-whatwg",
    "ucs-2le": "utf-16le",
    "ucs-2be": "utf-16be",
}


def supersets(charset: Charset) -> list[Charset]:
    """The encodings that add characters to this one, nearest first.

    Some also change a few. `widening` tells whether that matters to a given text.
    """
    return [CHARSETS[name] for name in _SUPERSETS.get(charset.name, "").split()]
