"""The names that each consumer has for encodings.

A list holds our own names, where the consumer shares them, and `theirs=ours` where it does not. In
`theirs=ours,other` the consumer reads the first, and the label serves for the others too.
"""

import re
from functools import cached_property, lru_cache

from mojiscope.charsets import aliases
from mojiscope.charsets.table import ASCII, CHARSETS, UTF8, Charset, Family


def _key(name: str) -> str:
    return re.sub("[-_]", "", name.lower())


def _each(pattern: str, numbers: str) -> str:
    return " ".join(pattern.replace("#", number) for number in numbers.split())


class Naming:
    def __init__(self, *lists: str, decoration: str = "", accepted: str = ".*") -> None:
        """`decoration` matches what the consumer strips from a name, and `accepted` the spellings that it takes."""
        self._lists, self._decoration, self._accepted = lists, decoration, accepted

    def accepts(self, name: str) -> bool:
        return bool(re.fullmatch(self._accepted, name.lower()))

    @cached_property
    def rows(self) -> dict[str, tuple[Charset, ...]]:
        rows = {}
        for entry in " ".join(self._lists).split():
            theirs, _, ours = entry.partition("=")
            rows[theirs] = tuple(CHARSETS[name] for name in (ours or theirs).split(",") if name in CHARSETS)
        return rows

    def read(self, name: str) -> tuple[Charset, ...]:
        name = re.sub(self._decoration, "", name.lower())
        for theirs, ours in self.rows.items():
            if _key(theirs) == _key(name):
                return ours
        if not (choice := aliases.find(name)):
            return ()
        spelling = self.spell(choice.charset, choice.leaves_order_open)
        return self.rows[spelling] if spelling else (choice.charset,)

    def spell(self, charset: Charset, bom: bool) -> str | None:
        fitting = [theirs for theirs, ours in self.rows.items() if charset in ours]
        if charset.family in (Family.UTF16, Family.UTF32):
            # The name without a byte order is the one that tells the consumer to expect a BOM.
            fitting = [theirs for theirs in fitting if (theirs == charset.family.value) == bom]
        if charset is ASCII and not fitting:
            return self.spell(UTF8, bom)
        return charset.name if charset.name in fitting else next(iter(fitting), None)


_ISO = _each("iso-8859-#", "1 2 3 4 5 6 7 8 9 13 15")
_RARE_ISO = "iso-8859-10 iso-8859-11 iso-8859-14 iso-8859-16"
_WINDOWS = _each("windows-125#", "0 1 2 3 4 5 6 7 8")
_CP125X = _each("cp125#=windows-125#", "0 1 2 3 4 5 6 7")
_DOS_PAGES = "437 775 850 852 855 857 860 861 862 863 865 866 869"
_DOS = _each("cp#=ibm#", _DOS_PAGES)
_COMMON = (
    f"utf-8 us-ascii {_ISO} koi8-r koi8-u tis-620 shift_jis euc-jp gb2312 gbk gb18030 big5 big5-hkscs euc-kr"
)
_MICROSOFT = "cp874=windows-874 cp932=windows-31j cp949 cp950"
_MAC = (
    "MacRoman=macintosh MacCyrillic=x-mac-cyrillic MacGreek=x-mac-greek MacTurkish=x-mac-turkish "
    "MacCroatian=x-mac-croatian"
)
_UTF16 = "utf-16=utf-16le,utf-16be,ucs-2le,ucs-2be utf-16le=utf-16le,ucs-2le utf-16be=utf-16be,ucs-2be"
_UTF32 = "utf-32=utf-32le,utf-32be utf-32le utf-32be"
_HUNSPELL_8_BIT = (
    _each("ISO8859-#=iso-8859-#", "1 2 3 4 5 6 7 8 9 10 13 14 15")
    + " KOI8-R=koi8-r KOI8-U=koi8-u microsoft-cp1251=windows-1251 TIS620-2533=tis-620"
)
_LINE_END = "-(?:unix|dos|mac)!?$"
# The shapes of the standard's labels. Browsers ignore others, such as cp949, euc_jp and latin-1.
_BROWSER_SPELLINGS = (
    r"utf-?8|utf-16(?:[lb]e)?|ucs-2|(?:x-)?unicode.*|cs\w+|iso[-_]?8859-?\d.*|iso-(?:ir|10646)-.*|iso-2022-jp"
    r"|windows-(?:125\d|874|949|31j)|(?:x-)?cp125\d|(?:cp|ibm)?866|(?:cp|ibm)819|dos-874|tis-620|(?:us-)?ascii"
    r"|l(?:atin)?[1-6]|l9|koi8?|koi8[-_]r|koi8-r?u|mac(?:intosh)?|x-mac-(?:roman|cyrillic|ukrainian)|cyrillic|arabic"
    r"|asmo-708|ecma-11[48]|elot_928|(?:sun_eu_)?greek8?|hebrew|visual|logical|chinese|korean|gb_?2312(?:-80)?"
    r"|(?:x-)?(?:gbk|euc-jp|sjis)|gb18030|(?:cn-|x-x-)?big5(?:-hkscs)?|shift[-_]jis|ms932|ms_kanji|euc-kr"
    r"|ks_?c_?5601.*|ansi_x3.4-1968"
)

NAMINGS = {
    # IANA's names, or else one that both iconv and Python know.
    "internet": Naming(
        _COMMON, _RARE_ISO, _WINDOWS, _UTF16, _UTF32, _each("ibm#", f"{_DOS_PAGES} 864"),
        _each("ibm#", "037 273 277 278 280 284 285 297 424 500 870 1026 1047 01140 01141 01148"),
        "ms932=windows-31j", _MICROSOFT, "cp858=ibm00858 cp737 cp856 cp1125 koi8-t hp-roman8",
        "rk1048=kz-1048 pt154=ptcp154 macintosh mac-cyrillic=x-mac-cyrillic johab iso-2022-jp iso-2022-kr",
        "shift_jisx0213=shift_jis-2004 euc-jisx0213=euc-jis-2004 euc-jp-ms koi8-ru",
    ),
    # The WHATWG Encoding Standard. In a file that can be read as ASCII, "utf-16" means UTF-8.
    "browser": Naming(
        "utf-8 utf-16=utf-8,utf-16le,utf-16be,ucs-2le,ucs-2be", _WINDOWS,
        _each("iso-8859-#", "2 3 4 5 6 7 8 10 13 14 15 16"),
        "iso-8859-1=windows-1252,iso-8859-1 us-ascii=windows-1252,us-ascii,iso-8859-1",
        "iso-8859-9=windows-1254,iso-8859-9 windows-874=windows-874,tis-620,iso-8859-11",
        "tis-620=windows-874,tis-620,iso-8859-11 koi8-r koi8-u=koi8-u-whatwg,koi8-u ibm866 macintosh x-mac-cyrillic",
        "shift_jis=windows-31j,shift_jis euc-jp=cp51932,euc-jp iso-2022-jp=cp50221,iso-2022-jp",
        _each("#=gb18030-whatwg,gb18030,gbk,gb2312", "gb18030 gbk gb2312"),
        "big5=big5-whatwg,big5-hkscs,cp950,big5 euc-kr=cp949,euc-kr",
        decoration="(?<=^utf-16)[lb]e$|(?<=^unicode)f[ef]f[ef]$", accepted=_BROWSER_SPELLINGS,
    ),
    # Where there is a choice, the name that Emacs knows too, since they share the line.
    "Python": Naming(
        _COMMON, _RARE_ISO, _WINDOWS, _DOS, _MICROSOFT, "macintosh",
        _each("mac-#=x-mac-#", "cyrillic greek turkish croatian"),
        "mac-latin2=x-mac-ce mac-iceland=x-mac-icelandic mac-romanian=x-mac-romanian cp858=ibm00858",
        "cp720 cp737 cp856 cp1006 cp1125 koi8-t kz1048=kz-1048 ptcp154 hp-roman8",
        "shift_jis-2004 euc-jis-2004 johab iso-2022-jp iso-2022-jp-ext iso-2022-kr",
        decoration=r"^iso-(?=latin-1)|(?:(?<=^utf-8)|(?<=latin-1)|(?<=^iso-8859-1))-.*",
    ),
    "Ruby": Naming(
        _COMMON, _RARE_ISO, _WINDOWS, _DOS, _MICROSOFT, _MAC, "sjis=windows-31j cp51932 euc-jis-2004 cp720 cp737",
        "eucJP-ms=euc-jp-ms cp864=ibm864 MacCentEuro=x-mac-ce MacIceland=x-mac-icelandic MacRomania=x-mac-romanian",
        decoration=_LINE_END,
    ),
    "Perl": Naming(
        _COMMON.replace(" gb18030", ""), _RARE_ISO, _WINDOWS, _DOS,
        _MICROSOFT, _MAC, "MacCentralEurRoman=x-mac-ce MacIcelandic=x-mac-icelandic cp858=ibm00858 cp864=ibm864",
        "cp737 cp856 hp-roman8 johab iso-2022-jp iso-2022-kr",
    ),
    "Java": Naming(
        _COMMON, _WINDOWS, _DOS, _MAC, _UTF16, _UTF32, "iso-8859-11 iso-8859-16 windows-874 windows-31j",
        "ms949=cp949 ms950=cp950 MacCentralEurope=x-mac-ce cp858=ibm00858 cp737 johab iso-2022-jp cp50221",
        "ibm037 ibm500 ibm1047",
    ),
    # The names that msgfmt calls portable.
    "gettext": Naming(_COMMON, _CP125X, _MICROSOFT, "iso-8859-14 koi8-t cp850=ibm850 cp866=ibm866 johab"),
    "Emacs": Naming(
        _COMMON, _RARE_ISO, _WINDOWS, _DOS, _MICROSOFT, _UTF16, "macintosh eucjp-ms=euc-jp-ms",
        "cp858=ibm00858 cp737 cp1125 koi8-t pt154=ptcp154 hp-roman8 shift_jis-2004 euc-jis-2004 iso-2022-jp",
        "iso-2022-kr utf-8-emacs=utf-8 utf-8-auto=utf-8 utf-8-with-signature=utf-8 prefer-utf-8=utf-8",
        "utf-16le-with-signature=utf-16le utf-16be-with-signature=utf-16be euc-japan=euc-jp junet=iso-2022-jp",
        "japanese-iso-8bit=euc-jp chinese-iso-8bit=gb2312 korean-iso-8bit=euc-kr euc-china=gb2312 euc-korea=euc-kr",
        "cyrillic-iso-8bit=iso-8859-5 greek-iso-8bit=iso-8859-7 hebrew-iso-8bit=iso-8859-8",
        decoration=rf"{_LINE_END}|!$|^iso-(?=latin)|^(?:mule|japanese|chinese|korean|cyrillic|thai)-(?!iso)",
    ),
    "vim": Naming(
        "latin1=iso-8859-1 euc-cn=gb2312 sjis=shift_jis cp936=gbk", _CP125X, _DOS, _MICROSOFT,
        "utf-8 us-ascii", _each("iso-8859-#", "2 3 4 5 6 7 8 9 13 15"), _RARE_ISO, "koi8-r koi8-u koi8-t tis-620",
        "euc-jp euc-kr gb18030 big5 big5-hkscs cp1258=windows-1258 cp737 cp1125 macintosh hp-roman8",
        "mac-cyrillic=x-mac-cyrillic euc-jisx0213=euc-jis-2004 iso-2022-jp utf-16le utf-16be",
        decoration="^(?:8bit|2byte)-",
    ),
    # The options of inputenc, with those of LaTeX's Cyrillic bundle.
    "LaTeX": Naming(
        "utf8=utf-8 utf8x=utf-8 ascii=us-ascii", _each("latin#=iso-8859-#", "1 2 3 4"),
        "latin5=iso-8859-9 latin9=iso-8859-15 latin10=iso-8859-16", _each("cp#=windows-#", "1250 1251 1252 1257"),
        _each("cp#=ibm#", "437 850 852 855 865 866"), "cp858=ibm00858 ansinew=windows-1252 applemac=macintosh",
        "macce=x-mac-ce koi8-r koi8-u iso88595=iso-8859-5 maccyr=x-mac-cyrillic",
    ),
    "hunspell": Naming("UTF-8=utf-8", _HUNSPELL_8_BIT),
    "hunspell, 8-bit": Naming(_HUNSPELL_8_BIT),
    "MySQL": Naming(
        "utf8mb4=utf-8 utf8mb3=utf-8 utf8=utf-8 ascii=us-ascii latin1=windows-1252,iso-8859-1 latin2=iso-8859-2",
        "latin5=iso-8859-9 latin7=iso-8859-13 greek=iso-8859-7 hebrew=iso-8859-8 koi8r=koi8-r koi8u=koi8-u",
        _each("cp#=windows-#", "1250 1251 1256 1257"), _each("cp#=ibm#", "850 852 866"), "tis620=tis-620",
        "macroman=macintosh macce=x-mac-ce hp8=hp-roman8 sjis=shift_jis cp932=windows-31j ujis=euc-jp",
        "euckr=cp949,euc-kr gb2312 gbk gb18030 big5 eucjpms=euc-jp-ms",
        # Sets that we do not have. They are listed so that they count as labels.
        "binary= dec8= swe7= armscii8= keybcs2= geostd8=",
    ),
    "PostgreSQL": Naming(
        "UTF8=utf-8 UNICODE=utf-8", _each("LATIN#=iso-8859-#", "1 2 3 4"), _each("ISO_8859_#=iso-8859-#", "5 6 7 8"),
        "LATIN5=iso-8859-9 LATIN6=iso-8859-10 LATIN7=iso-8859-13 LATIN8=iso-8859-14 LATIN9=iso-8859-15",
        "LATIN10=iso-8859-16", _each("WIN125#=windows-125#", "0 1 2 3 4 5 6 7 8"), "WIN866=ibm866",
        "WIN874=windows-874,tis-620 KOI8R=koi8-r KOI8U=koi8-u SJIS=windows-31j,shift_jis EUC_JP=euc-jp,euc-jp-ms",
        "SHIFT_JIS_2004=shift_jis-2004 EUC_JIS_2004=euc-jis-2004 EUC_CN=gb2312 GBK=gbk GB18030=gb18030",
        "BIG5=big5,cp950 EUC_KR=euc-kr UHC=cp949 WIN=windows-1251 ALT=ibm866",
    ),
    # For vCard 4, XeLaTeX and LuaLaTeX.
    "UTF-8 only": Naming("utf-8"),
    "not text": Naming(),
}  # fmt: skip

# Where a consumer has no name for an encoding, that of one of these will do if it reads the text at hand the same.
_RELATIVES = (
    "windows-1252 iso-8859-1", "windows-1254 iso-8859-9", "windows-874 tis-620 iso-8859-11",
    "koi8-u koi8-u-whatwg koi8-ru", "shift_jis windows-31j", "euc-jp euc-jp-ms cp51932",
    "iso-2022-jp iso-2022-jp-ext cp50221", "gb18030 gb18030-whatwg gbk gb2312", "cp950 big5 big5-hkscs big5-whatwg",
    "euc-kr cp949",
)  # fmt: skip


def relatives(charset: Charset) -> list[Charset]:
    group = next((group.split() for group in _RELATIVES if charset.name in group.split()), [])
    return [CHARSETS[name] for name in group if name in CHARSETS and name != charset.name]


@lru_cache(maxsize=256)
def readings(naming: str, name: str) -> tuple[Charset, ...]:
    return NAMINGS[naming].read(name)
