"""The histories worth weighing for a sample. There are millions, so most are set aside by single characters."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import CHARSETS, UTF8, WINDOWS_1252, Charset, Family
from mojiscope.diagnose.prices import NARROWER, Prices, misreading_rarity
from mojiscope.history.misreaders import FOREIGN, misreader_for
from mojiscope.history.model import History, Misreading, Wear
from mojiscope.history.rejoining import CESU_PAIR
from mojiscope.history.undo import LEFTOVER, is_flawless, undo
from mojiscope.language.model import Costs, Numbers, model
from mojiscope.language.oddness import character_cost, odd_runs
from mojiscope.language.typography import shape_of
from mojiscope.unicode.vector import np

_PAGES = [c for c in CHARSETS.values() if c.family is Family.SINGLE_BYTE and c.name not in NARROWER]
# Each East Asian family's usual member, with those to try if it leaves faults.
_FAMILIES = {
    CHARSETS[usual]: [CHARSETS[name] for name in others.split()]
    for usual, others in {
        "gbk": "gb18030 gb18030-whatwg",
        "windows-31j": "shift_jis-2004",
        "euc-jp": "cp51932 euc-jp-ms euc-jis-2004",
        "cp950": "big5-whatwg big5-hkscs",
        "cp949": "",
        "johab": "",
    }.items()
}
_MISREADERS = sorted([*_PAGES, *_FAMILIES], key=misreading_rarity)

_WORN = re.compile(rb"[\xc2-\xc5][ ?]|\xe2\x80\?|\?[\xa1-\xaa\xad-\xba\xbc]|" + CESU_PAIR)
# What single characters do not show: box drawing is cheap only in a row, and a tone mark only after a vowel.
_TELLTALES = {
    re.compile(rb"\xc4{4}|\xcd{4}"): "ibm437 ibm850 ibm852 ibm866",
    re.compile(rb"[aeiouy\xe2\xe3\xea\xf4\xf5\xfd][\xcc\xd2\xde\xec\xf2]"): "windows-1258",
}
_DEEPEST = 5
# How many are kept at each step of the search.
_READINGS, _LEGACY_MISREADINGS, _UTF8_MISREADINGS, _MISREADERS_TRIED = 9, 6, 3, 6
# Single characters say little of so few bytes, and weighing them is cheap, so then more are kept.
_FEW_BYTES = 100
# The rough costs of a fault or a character that a page lacks, and of one that stands oddly or in the wrong word.
_FAULT, _ODD_CHARACTER, _OUT_OF_PLACE, _FOREIGN_LETTER = 13.0, 3.0, 7.0, 4.0
# An ASCII byte that a character swallows would have cost about this much.
_ASCII_BYTE = 3.0


class _Rough(NamedTuple):
    history: History
    line_costs: Costs
    total: float  # with one language for all the lines, and each line free to stay as it is


class Proposer:
    """Looks for something better than a history, for the lines that it leaves odd."""

    def __init__(self, lines: Sequence[bytes], history: History, prices: Prices) -> None:
        self._lines, self._history, self._prices = lines, history, prices
        self._joined = b"\n".join(lines)
        self._text = undo(self._joined, history).replace(LEFTOVER, "")

    @cached_property
    def _standing(self) -> Costs:
        return _standing_costs(self._text.split("\n"))

    def readings(self) -> list[History]:
        rough = [
            _Rough(History(charset), costs, total)
            for charset, costs, total in _rough_readings(self._lines, self._standing)
        ]
        found = self._shortlist(rough, _READINGS)
        with_losses = (
            [History(wear=Wear.LOST)] if re.search(rb"\?[\x80-\xbf]|[\x80-\xff]\?", self._joined) else []
        )
        for telltale, names in _TELLTALES.items():
            found += [History(CHARSETS[name]) for name in names.split() if telltale.search(self._joined)]
        return [*found, History(WINDOWS_1252), *map(History, sorted(self._prices.labelled)), *with_losses]

    def wider_kin(self) -> list[History]:
        """The same history, from an original encoding with more characters."""
        history = self._history
        kin = () if is_flawless(self._text) else _FAMILIES.get(history.original, ())
        if not history.misreadings:
            return [History(charset) for charset in kin]
        *later, first = history.misreadings
        return [history._replace(misreadings=(*later, first._replace(written_in=charset))) for charset in kin]

    def other_misreaders(self) -> list[History]:
        """The same history through another page, where this one lacks some of the characters."""
        history = self._history
        if not history.misreadings or LEFTOVER not in undo(self._joined, history):
            return []
        *later, first = history.misreadings
        misread = undo(self._joined, history._replace(misreadings=tuple(later))).replace(LEFTOVER, "")
        able = (page for page in _MISREADERS if misreader_for(page).bytes_of(misread) is not None)
        steps = (first._replace(read_as=page) for page in islice(able, _MISREADERS_TRIED // 2))
        return [
            history._replace(misreadings=(*later, step))
            for step in steps
            if step.read_as is not step.written_in
        ]

    def misreadings(self) -> list[History]:
        """The histories that go on where this one ends."""
        if len(self._history.misreadings) >= _DEEPEST:
            return []
        pages: dict[bytes, Charset] = {}
        for page in _MISREADERS:
            pages.setdefault(misreader_for(page).lenient_bytes_of(self._text), page)
        pages.pop(self._joined, None)  # to be read and saved in one encoding changes nothing
        of_utf8, of_legacy = self._of_utf8(pages), self._of_legacy(pages)
        worn = [worn for history in of_utf8[:2] for worn in self._worn(history)]
        # Between two legacy encodings, the result of the first undoing is no better than what it came from.
        again = [history.and_before(history.misreadings[-1]) for history in of_legacy[:1]]
        deeper = [deeper for history in of_utf8 for deeper in self._repeated(history)]
        return [*of_utf8, *deeper, *worn, *of_legacy, *again]

    def _repeated(self, history: History) -> Iterator[History]:
        """The same misreading again, for as long as that fits some line. The layers between are garbage."""
        while len(history.misreadings) < _DEEPEST:
            history = history.and_before(history.misreadings[-1])
            if not any(map(is_flawless, undo(self._joined, history).split("\n"))):
                return
            yield history

    def _worn(self, history: History) -> Iterator[History]:
        """Each kind of wear that explains more than the milder ones, or explains it otherwise."""
        seen = {undo(self._joined, history)}
        for wear in (Wear.SPACES, Wear.SQUEEZED, Wear.LOST) if LEFTOVER in min(seen) else ():
            if (text := undo(self._joined, history._replace(wear=wear))) not in seen:
                seen.add(text)
                yield history._replace(wear=wear)

    def _of_utf8(self, pages: dict[bytes, Charset]) -> list[History]:
        rough = []
        for data, page in pages.items():
            # What wear did to the commonest characters is made good, so that they count for the page.
            data = _WORN.sub("é".encode(), data).replace(FOREIGN, b"\xff")
            if not data.decode(errors="ignore").isascii():
                costs = _text_costs(data.decode(errors="surrogateescape").split("\n"))
                if (costs < self._standing + _FAULT).any():
                    history = self._history.and_before(Misreading(UTF8, page))
                    rough.append(_Rough(history, costs, float(np.minimum(costs, self._standing).sum())))
        usual = [each.history for each in rough[:1]]
        return list(dict.fromkeys([*self._shortlist(rough, _UTF8_MISREADINGS), *usual]))

    def _of_legacy(self, pages: dict[bytes, Charset]) -> list[History]:
        # Garbage tends to hold characters that only the page which made it has.
        fitting = sorted(pages, key=lambda data: data.count(FOREIGN))[:_MISREADERS_TRIED]
        rough = [
            _Rough(self._history.and_before(Misreading(charset, pages[data])), costs, total)
            for data in dict.fromkeys([*fitting, next(iter(pages))])
            if not data.isascii()
            for charset, costs, total in _rough_readings(data.split(b"\n"), self._standing)
            if charset is not pages[data]
        ]
        return self._shortlist(rough, _LEGACY_MISREADINGS)

    def _shortlist(self, rough: list[_Rough], count: int) -> list[History]:
        """The best for all the lines, and then those that do most for the lines left. Each reads differently."""
        if not rough:
            return []
        if len(self._joined) < _FEW_BYTES:
            count *= 3
        prices = np.array([self._prices.of(each.history) for each in rough], np.float32)
        line_costs = np.array([each.line_costs for each in rough])
        chosen: dict[str, int] = {}

        def take(number: int) -> None:
            text = undo(self._joined, rough[number].history)
            if text not in chosen or prices[number] < prices[chosen[text]]:
                chosen[text] = number

        ranking = np.argsort(np.array([each.total for each in rough]) + prices, kind="stable").tolist()
        for number in ranking[: 3 * count]:
            if len(chosen) < count:
                take(number)
        explained = np.minimum(self._standing, line_costs[ranking[0]])
        gains = np.maximum(explained - line_costs, 0).sum(axis=1) - prices / 2
        for number in np.argsort(-gains, kind="stable")[: count // 3 + 1].tolist():
            if gains[number] > 0:
                take(number)
        return [rough[number].history for number in chosen.values()]


class _CharacterCosts(dict[str, float]):
    def __missing__(self, character: str) -> float:
        if "\ud800" <= character <= "\udfff":
            self[character] = _FAULT
        else:
            self[character] = _ASCII_BYTE if character.isascii() else character_cost(character)
        return self[character]


_CHARACTER_COSTS = _CharacterCosts()


def _text_costs(texts: Sequence[str]) -> Costs:
    return np.array([sum(map(_CHARACTER_COSTS.__getitem__, text)) for text in texts], np.float32)


def _standing_costs(texts: Sequence[str]) -> Costs:
    """Garbage is often made of common characters, so how oddly they stand must count too."""
    odd_counts = [sum(len(run[0]) for run in odd_runs(text)) for text in texts]
    costs: Costs = _text_costs(texts) + _ODD_CHARACTER * np.array(odd_counts, np.float32)
    return costs


@cache
def _page_characters() -> tuple[Costs, Costs, Numbers]:
    """What each costs by named language, what it adds in a Latin word, and which it is by high byte and page."""
    tables = "".join(decoder_for(page).decode(bytes(range(0x80, 0x100))) for page in _PAGES)
    characters = {character: row for row, character in enumerate(dict.fromkeys(tables))}
    costs = model().character_costs("".join(characters))
    unusable = [row for character, row in characters.items() if is_mark(character) or character.isascii()]
    costs[unusable] = _FAULT
    costs = np.minimum(costs, costs.min(axis=1, keepdims=True) + _FOREIGN_LETTER)
    in_word = [_OUT_OF_PLACE * (shape_of(character).sign not in "eEm'\"-_") for character in characters]
    rows = np.array([characters[character] for character in tables]).reshape(len(_PAGES), 0x80).T
    return costs, np.array(in_word, np.float32), rows


def _page_costs(counts: Costs) -> Costs:
    """Of the high bytes: by line, single-byte page and named language."""
    character_costs, in_word_costs, rows = _page_characters()
    in_words = counts[:, 0x100:]
    high = counts[:, 0x80:0x100] + in_words
    present = np.flatnonzero(high.any(axis=0))
    costs: Costs = np.tensordot(high[:, present], character_costs[rows[present]], axes=1)
    costs += (in_words @ in_word_costs[rows])[:, :, None]
    return costs


def _byte_counts(lines: Sequence[bytes]) -> Costs:
    """By line: the 128 ASCII bytes, the high bytes, and the high bytes that touch an ASCII letter."""
    data = np.frombuffer(b"\n" + b"\n".join(lines) + b"\n", np.uint8)
    is_letter = ((data | 0x20) - np.uint8(ord("a"))) < 26
    places = data[1:-1] + 0x80 * ((data[1:-1] >= 0x80) & (is_letter[:-2] | is_letter[2:]))
    places += 0x180 * np.cumsum(data[:-2] == ord("\n")) - 0x180
    counts = np.bincount(places, minlength=0x180 * len(lines)).reshape(len(lines), -1).astype(np.float32)
    counts[:, ord("\n")] = 0
    return counts


def _rough_readings(lines: Sequence[bytes], standing: Costs) -> Iterator[tuple[Charset, Costs, float]]:
    counts = _byte_counts(lines)
    plain = _ASCII_BYTE * counts[:, :0x80].sum(axis=1) + _FAULT * counts[:, FOREIGN[0]]
    costs = _page_costs(counts)
    costs += plain[:, None, None]
    # `standing` has each letter in its own best language, and so is too cheap beside these.
    ceiling = standing + counts[:, 0x80:].sum(axis=1)
    totals = np.minimum(costs, ceiling[:, None, None]).sum(axis=0) + model().priors[: costs.shape[2]]
    yield from zip(_PAGES, costs.min(axis=2).T, totals.min(axis=1).tolist(), strict=True)
    joined, foreign = b"\n".join(lines), _FAULT * counts[:, FOREIGN[0]]
    for charset in _FAMILIES:
        # Python's own table is near enough here, and far quicker on bytes that are full of faults.
        text = (joined + b"\n   ").decode(charset.codec, "replace").replace("\ufffd", "\udc01")
        own = _text_costs(text.split("\n")[: len(lines)]) + foreign
        yield charset, own, float(np.minimum(own, ceiling).sum())
