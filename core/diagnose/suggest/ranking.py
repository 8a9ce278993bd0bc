"""Orders the encodings that a sample may be in, the likeliest first. See docs/detection.md."""

import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from mojiscope.charsets import aliases
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import Charset
from mojiscope.diagnose.suggest import language, typography
from mojiscope.diagnose.suggest.excerpt import excerpt

# What it costs, in nats, to suppose an encoding before any byte is seen.
_RARITY = {
    name: cost
    for cost, group in (
        (0, "utf-8 us-ascii windows-1252"),
        (1, "iso-8859-1 windows-1251 gb2312 gbk shift_jis windows-31j utf-16le"),
        (2, "windows-1250 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257"),
        (2, "windows-874 tis-620 gb18030 big5 cp950 euc-kr cp949 euc-jp iso-2022-jp utf-16be"),
        (3, "cp51932 cp50221"),
        (3, "iso-8859-2 iso-8859-7 iso-8859-9 iso-8859-15 koi8-r ibm866"),
        (4, "windows-1258 macintosh ibm437 ibm850 ibm852 koi8-u iso-8859-5 iso-8859-8 iso-8859-13 ibm037"),
        (5.5, "iso-8859-3 iso-8859-4 iso-8859-6 x-mac-cyrillic ibm500 ibm1047 ibm273"),
        (15, "x-mac-arabic x-mac-farsi"),  # their high bytes repeat ASCII punctuation, which is cheap
    )
    for name in group.split()
}
_RARE = 7

_SHORTLIST_BYTES = 4096  # how much text is scored by trigrams, over all the readings
_SHORTLIST_MIN = 10
_SHORTLIST_MAX = 32

# Random bytes cost ln 256 = 5.5 nats each at best, text about 3. A few odd symbols are forgiven.
_TEXT_COST_PER_BYTE = 5.2
_TEXT_ALLOWANCE = 24
# Identifiers, base64 and names in half-width kana are text, though they spell no known word.
_CODE_ALLOWANCE = 3
_CODE_CHARACTER = re.compile("[0-9A-Za-z\uff66-\uff9f]")

_CHARDET_BONUS = 3.5  # in nats, for the reading that chardet prefers
_JIS_X_0213_GAP = 1  # in nats: behind cp51932, but still offered

_Identity = tuple[int, int]


class Ranked(NamedTuple):
    charset: Charset
    score: float  # a log probability, to be compared only within one ranking
    language: str | None


class _Reading(NamedTuple):
    identity: _Identity
    charsets: list[Charset]  # all that read the sample alike
    words: list[str]
    size: int  # of the excerpt, in bytes
    scale: float  # to the size of the other excerpts
    outline: typography.Outline
    cost_limit: float

    def score(self, cost: float) -> float:
        rarity = min(_RARITY.get(charset.name, _RARE) for charset in self.charsets)
        return -rarity - cost * self.scale

    def rough_score(self) -> float:
        return self.score(language.rough_cost(self.words) + self.outline.symbol_cost)


def rank(sample: bytes, candidates: Sequence[Charset]) -> list[Ranked]:
    """The candidates that read the sample as plausible text, best first."""
    scored = []
    for reading in _shortlist(_readings(sample, candidates)):
        fit = language.fit(reading.words)
        cost = fit.cost + reading.outline.symbol_cost + reading.outline.placement_cost()
        if cost <= reading.cost_limit:
            scored.append((reading, reading.score(cost), fit.language))
    # chardet takes longer to load than all of the above, so it is asked only when it can change the lead.
    leaders = sorted(score for _, score, _ in scored)[-2:]
    is_close = len(leaders) == 2 and leaders[1] - leaders[0] < _CHARDET_BONUS
    favourite = _chardet_choice(sample) if is_close else None
    ranking = []
    for reading, score, name in scored:
        bonus = _CHARDET_BONUS if reading.identity == favourite else 0
        ranking += [Ranked(charset, score + bonus, name) for charset in reading.charsets]
    return sorted(_ibm_rows_first(ranking), key=lambda each: -each.score)


def _ibm_rows_first(ranking: list[Ranked]) -> list[Ranked]:
    """JIS X 0213 has rare kanji where Windows has those of surnames. Letters cannot tell them apart."""
    ceiling = next((each.score for each in ranking if each.charset.name == "cp51932"), inf)
    return [
        each._replace(score=ceiling - _JIS_X_0213_GAP)
        if each.charset.name == "euc-jis-2004" and each.score > ceiling
        else each
        for each in ranking
    ]


def _identify(sample: bytes, charset: Charset) -> _Identity | None:
    """What stands for the text of a reading, since a hundred texts are too much to keep."""
    text = decoder_for(charset).read_sample(sample)
    # The hash is of the bytes in memory, which a Latin-1 reading shares with the UTF-16 one.
    return (len(text), hash(text)) if text else None


def _readings(sample: bytes, candidates: Sequence[Charset]) -> list[_Reading]:
    alike: dict[_Identity, list[Charset]] = {}
    for charset in candidates:
        if identity := _identify(sample, charset):
            alike.setdefault(identity, []).append(charset)

    excerpts = {family: excerpt(sample, family) for family in {group[0].family for group in alike.values()}}
    common_size = min(map(len, excerpts.values()), default=0)
    readings = []
    for identity, group in alike.items():
        part = excerpts[group[0].family]
        text = decoder_for(group[0]).decode(part, "replace")
        scale = common_size / len(part)
        words, limit = language.words(text), _cost_limit(text, len(part))
        readings.append(_Reading(identity, group, words, len(part), scale, typography.outline(text), limit))
    return readings


def _cost_limit(text: str, size: int) -> float:
    """The cost above which a reading is plainly not text."""
    # Padding proves nothing, so a UTF-32 character counts as two bytes.
    per_byte = _TEXT_COST_PER_BYTE * min(size, 2 * len(text))
    return per_byte + _CODE_ALLOWANCE * len(_CODE_CHARACTER.findall(text)) + _TEXT_ALLOWANCE


def _shortlist(readings: list[_Reading]) -> list[_Reading]:
    size = max((reading.size for reading in readings), default=0)
    count = min(max(_SHORTLIST_BYTES // (size + 1), _SHORTLIST_MIN), _SHORTLIST_MAX)
    return sorted(readings, key=_Reading.rough_score, reverse=True)[:count]


def _chardet_choice(sample: bytes) -> _Identity | None:
    import chardet

    codec = chardet.detect(sample, compat_names=False)["encoding"]
    choice = aliases.find(codec) if codec else None
    return _identify(sample, choice.charset) if choice else None
