"""Orders the encodings that a sample may be in, the likeliest first. See docs/detection.md."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

from mojiscope.core.charsets import Charset, Family
from mojiscope.core.suggest import language, typography
from mojiscope.core.suggest.excerpt import excerpt

# What it costs, in nats, to suppose an encoding before any byte is seen.
_RARITY = {
    name: cost
    for cost, names in (
        (0, "utf-8 us-ascii windows-1252"),
        (1, "iso-8859-1 windows-1251 gb2312 gbk shift_jis windows-31j utf-16le"),
        (2, "windows-1250 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257"),
        (2, "windows-874 tis-620 gb18030 big5 cp950 euc-kr cp949 euc-jp iso-2022-jp utf-16be"),
        (3, "iso-8859-2 iso-8859-7 iso-8859-9 iso-8859-15 koi8-r ibm866"),
        (4, "windows-1258 macintosh ibm437 ibm850 ibm852 koi8-u iso-8859-5 iso-8859-8 iso-8859-13 ibm037"),
        (5.5, "iso-8859-3 iso-8859-4 iso-8859-6 x-mac-cyrillic ibm500 ibm1047 ibm273"),
        (15, "x-mac-arabic x-mac-farsi"),  # their high bytes repeat ASCII punctuation, which is cheap
    )
    for name in names.split()
}
_RARE = 7

_SHORTLIST_BYTES = 4096  # how much text is scored by trigrams, over all the readings
_SHORTLIST_MIN = 8
_SHORTLIST_MAX = 32

# Random bytes cost ln 256 = 5.5 nats each at best, text about 3. A few odd symbols are forgiven.
_TEXT_COST_PER_BYTE = 5.2
_TEXT_ALLOWANCE = 24

_CLOSE_CALL = 4
_CHARDET_WEIGHT = 2


class Ranked(NamedTuple):
    charset: Charset
    score: float  # a log probability, to be compared only within one ranking
    language: str | None


class _Reading(NamedTuple):
    charsets: list[Charset]  # all that read the sample alike
    words: list[str]
    size: int  # of the excerpt, in bytes
    scale: float  # to the size of the other excerpts
    typography_cost: float

    def score(self, spelling_cost: float) -> float:
        rarity = min(_RARITY.get(charset.name, _RARE) for charset in self.charsets)
        return -rarity - (spelling_cost + self.typography_cost) * self.scale


def rank(sample: bytes, candidates: Sequence[Charset]) -> list[Ranked]:
    """The candidates that read the sample as plausible text, best first."""
    groups: list[list[Ranked]] = []
    for reading in _shortlist(_readings(sample, candidates)):
        fit = language.fit(reading.words)
        if fit.cost + reading.typography_cost <= _TEXT_COST_PER_BYTE * reading.size + _TEXT_ALLOWANCE:
            groups.append([Ranked(each, reading.score(fit.cost), fit.language) for each in reading.charsets])
    return sorted(
        (each for group in _settle_close_call(sample, groups) for each in group), key=lambda each: -each.score
    )


def _readings(sample: bytes, candidates: Sequence[Charset]) -> list[_Reading]:
    if any(charset.family is Family.EBCDIC for charset in candidates):
        import ebcdic  # noqa: F401  (registers the codecs that CPython lacks)

    alike: dict[tuple[int, int], list[Charset]] = {}
    for charset in candidates:
        try:
            # An incremental decoder forgives a character cut off by the end of the sample.
            text = codecs.getincrementaldecoder(charset.codec)().decode(sample)
        except UnicodeError:
            continue
        # A hundred texts of this size are too much to keep. The hash alone will not do: it is that of the
        # bytes in memory, which a Latin-1 reading shares with the UTF-16 one.
        alike.setdefault((len(text), hash(text)), []).append(charset)

    excerpts = {family: excerpt(sample, family) for family in {group[0].family for group in alike.values()}}
    common_size = min(map(len, excerpts.values()), default=0)
    readings = []
    for group in alike.values():
        part = excerpts[group[0].family]
        text = part.decode(group[0].codec, "replace")
        scale = common_size / len(part) if part else 0
        readings.append(_Reading(group, language.words(text), len(part), scale, typography.cost(text)))
    return readings


def _shortlist(readings: list[_Reading]) -> list[_Reading]:
    size = max((reading.size for reading in readings), default=0)
    count = min(max(_SHORTLIST_BYTES // (size + 1), _SHORTLIST_MIN), _SHORTLIST_MAX)
    return sorted(readings, key=lambda each: -each.score(language.rough_cost(each.words)))[:count]


def _settle_close_call(sample: bytes, groups: list[list[Ranked]]) -> list[list[Ranked]]:
    best = max((group[0].score for group in groups), default=0)
    close = [group for group in groups if best - group[0].score < _CLOSE_CALL]
    if len(close) < 2 or not _CHARDET_WEIGHT:
        return groups
    import chardet

    guess = chardet.detect(sample, compat_names=False)["encoding"]
    codec = codecs.lookup(guess).name if guess else None
    return [
        [each._replace(score=each.score + _CHARDET_WEIGHT) for each in group]
        if any(codecs.lookup(each.charset.codec).name == codec for each in group)
        else group
        for group in groups
    ]
