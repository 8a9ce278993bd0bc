"""What it costs, in nats, to suppose a history before any byte is seen. These are estimates."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mojiscope.charsets.table import UTF8, Charset, supersets
from mojiscope.history.model import AS_IT_STANDS, History, Wear


def _by_name(*rows: tuple[float, str]) -> dict[str, float]:
    return {name: cost for cost, names in rows for name in names.split()}


# That a text was saved in an encoding.
_RARITY = _by_name(
    (0, "utf-8 us-ascii windows-1252"),
    (1, "iso-8859-1 windows-1251 gbk windows-31j utf-16le"),
    (2, "windows-1250 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-874"),
    (2, "gb18030 cp950 cp949 euc-jp iso-2022-jp utf-16be"),
    (3, "iso-8859-2 iso-8859-7 iso-8859-9 iso-8859-15 koi8-r ibm866 cp51932 cp50221 utf-32le"),
    (3.5, "ibm850"),  # it has the capitals that ibm437 lacks
    (4, "windows-1258 macintosh ibm437 ibm852 koi8-u iso-8859-5 iso-8859-8 iso-8859-13 ibm037"),
    (4, "big5-whatwg utf-32be"),
    (5.5, "iso-8859-3 iso-8859-4 iso-8859-6 x-mac-cyrillic ibm857 ibm500 ibm1047 ibm273"),
    (12, "euc-jis-2004 shift_jis-2004 euc-jp-ms"),  # they give some meaning to bytes that others lack
    (15, "x-mac-arabic x-mac-farsi"),  # their high bytes repeat ASCII punctuation, which is cheap
)
_RARE = 8.0
# These are another name's subset, and read a few symbols otherwise. Only a label speaks for them.
NARROWER = frozenset({"us-ascii", "shift_jis", "gb2312", "euc-kr", "big5", "tis-620", "iso-8859-11"})

# That a program took other bytes for an encoding.
_MISREADING_RARITY = _by_name(
    (0, "windows-1252"),
    (0.5, "iso-8859-1"),
    (2.5, "windows-1251 windows-1250 macintosh ibm437 ibm850 gbk"),
    (3.5, "windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 windows-874"),
    (3.5, "windows-31j cp949 cp950 koi8-r ibm866 iso-8859-2 iso-8859-15"),
    (12, "johab"),  # no system has it as its default, and it can spell almost anything
)
_RARE_MISREADING = 5.5
# More, where those bytes were in another legacy encoding. That mostly happens in a Windows system's own page. And
# any two pages make some other letters of a language that the model lacks, which may fit one that it has.
_LEGACY_MISREADING = _by_name(
    (5, "windows-1252 iso-8859-1"),
    (4, "windows-1250 windows-1251 windows-1253 windows-1254 windows-1255 windows-1256 windows-874"),
    (9, "windows-1257 gbk windows-31j cp949 cp950 koi8-r ibm866 iso-8859-2 iso-8859-15"),
    (12, "macintosh ibm437 ibm850"),
)
_RARE_LEGACY_MISREADING = 17.0

_NOT_UTF8 = 2.0
_UTF8_MISREAD, _MISREAD_AGAIN = 8.0, 3.0
_WEAR = {Wear.NONE: 0.0, Wear.SPACES: 4.0, Wear.SQUEEZED: 0.5, Wear.LOST: 5.0}
# Each further history of a file. UTF-8, one legacy encoding and one kind of mojibake are an everyday mixture.
_FURTHER, _FURTHER_OF_A_KIND = 2.0, 9.0
# What a file's own label takes off. A Western one is often just a template's default.
_LABEL, _WIDER_THAN_LABEL, _DEFAULT_LABEL = 8.0, 6.0, 2.0
DEFAULT_LABELS = frozenset({"iso-8859-1", "windows-1252"})
# What is taken off when the user has said that there is mojibake.
_ASKED_FOR = 4.0

# How much dearer than good text a result may be, and the lead over any other that makes it sure.
GOOD_TEXT, SURE_MARGIN = 12.0, 4.0


def rarity(charset: Charset) -> float:
    return _RARITY.get(charset.name, _RARE)


def misreading_rarity(charset: Charset) -> float:
    return _MISREADING_RARITY.get(charset.name, _RARE_MISREADING)


def _encoding_price(charset: Charset, labelled: frozenset[Charset]) -> float:
    if charset not in labelled:
        is_wider = any(charset in supersets(label)[:1] for label in labelled if label.name in NARROWER)
        return -_WIDER_THAN_LABEL if is_wider else rarity(charset)
    return -(_DEFAULT_LABEL if charset.name in DEFAULT_LABELS else _LABEL)


@lru_cache(maxsize=1 << 12)
def _history_price(history: History, labelled: frozenset[Charset], expects_mojibake: bool) -> float:
    price = 0.0 if history.saved_as is UTF8 else _NOT_UTF8 + _encoding_price(history.saved_as, labelled)
    for number, step in enumerate(history.misreadings):
        if step in history.misreadings[:number]:
            price += _MISREAD_AGAIN
        elif step.written_in is UTF8:
            price += _UTF8_MISREAD + misreading_rarity(step.read_as)
        else:
            price += _LEGACY_MISREADING.get(step.read_as.name, _RARE_LEGACY_MISREADING)
            price += misreading_rarity(step.read_as) + rarity(step.written_in)
    if history.is_mojibake and not history.misreadings:
        price += _UTF8_MISREAD
    return price + _WEAR[history.wear] - _ASKED_FOR * (expects_mojibake and history.is_mojibake)


class Prices(NamedTuple):
    labelled: frozenset[Charset] = frozenset()
    expects_mojibake: bool = False
    # For a line that differs from the rest. Among many lines, some will look like anything by chance.
    rare_line: float = 0
    # And for a few words amid many lines of ASCII, where any string at all may stand, as in a program.
    lone_word: float = 0

    def of_encoding(self, charset: Charset) -> float:
        return _encoding_price(charset, self.labelled)

    def of(self, history: History) -> float:
        return _history_price(history, self.labelled, self.expects_mojibake)

    def of_all(self, histories: Sequence[History]) -> float:
        """Of the histories of one file. One that only goes a step beyond another pays for that step."""
        total = _FURTHER * (len(histories) - 1)
        kinds: list[str] = []
        for history in histories:
            total += self.of(history)
            shorter = (history.saved_as, history.misreadings[:-1])
            if len(history.misreadings) > 1 and any(other[:2] == shorter for other in histories):
                total -= self.of(History(*shorter))
            elif history != AS_IT_STANDS:
                kinds += ["mojibake"] * history.is_mojibake + ["legacy"] * (history.saved_as is not UTF8)
        return total + (_FURTHER_OF_A_KIND - _FURTHER) * (len(kinds) - len(set(kinds)))


class Scope(NamedTuple):
    """What the search may suppose."""

    prices: Prices = Prices()
    required: tuple[History, ...] = ()
    finds_readings: bool = True  # that lines are in other encodings than UTF-8
    finds_mojibake: bool = True
    read_as: Charset = UTF8  # what the file is being read in, which is not to be undone as a misreading
