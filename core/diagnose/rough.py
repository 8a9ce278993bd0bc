"""What lines cost by their single characters, in every encoding at once. That is enough to set most aside."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import is_mark
from mojiscope.charsets.table import CHARSETS, Family
from mojiscope.diagnose.prices import NARROWER
from mojiscope.history.misreaders import FOREIGN
from mojiscope.language.model import Costs, model
from mojiscope.language.oddness import character_cost, odd_runs
from mojiscope.language.typography import shape_of
from mojiscope.unicode.vector import CharacterTable, code_points, np

PAGES = [c for c in CHARSETS.values() if c.family is Family.SINGLE_BYTE and c.name not in NARROWER]
# Each East Asian family's usual member, with those to try if it leaves faults.
FAMILIES = {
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
READINGS = [*PAGES, *FAMILIES]

# The costs of a fault or a character that a page lacks, and of one that stands oddly or in the wrong word.
FAULT, _ODD_CHARACTER, _OUT_OF_PLACE, _FOREIGN_LETTER = 13.0, 3.0, 7.0, 4.0
# An ASCII byte that a character swallows would have cost about this much.
_ASCII_BYTE = 3.0


class Rough(NamedTuple):
    """A row for each way of reading some lines."""

    line_costs: Costs
    totals: Costs  # with one language for all the lines, and each line free to stay as it is


def _character_cost(character: str) -> float:
    if "\ud800" <= character <= "\udfff":
        return FAULT
    return _ASCII_BYTE if character.isascii() else character_cost(character)


_CHARACTER_COSTS = CharacterTable(_character_cost, np.float32)


def line_costs(text: str) -> Costs:
    """Of each part between LFs."""
    codes = code_points(text + "\n")
    ends = np.flatnonzero(codes == ord("\n"))
    running = np.cumsum(_CHARACTER_COSTS.of(codes), dtype=np.float64)[ends]
    running[1:] -= running[:-1].copy()
    costs: Costs = (running - _ASCII_BYTE).astype(np.float32)
    return costs


def standing_costs(text: str) -> Costs:
    """Garbage is often made of common characters, so how oddly they stand must count too."""
    odd_counts = [sum(len(run[0]) for run in odd_runs(line)) for line in text.split("\n")]
    costs: Costs = line_costs(text) + _ODD_CHARACTER * np.array(odd_counts, np.float32)
    return costs


@cache
def _byte_costs() -> tuple[Costs, Costs]:
    """For each high byte: what it costs by named language and page, and what it adds in a Latin word by page."""
    tables = "".join(decoder_for(page).decode(bytes(range(0x80, 0x100))) for page in PAGES)
    characters = {character: row for row, character in enumerate(dict.fromkeys(tables))}
    costs = model().character_costs("".join(characters))
    unusable = [row for character, row in characters.items() if is_mark(character) or character.isascii()]
    costs[unusable] = FAULT
    costs = np.minimum(costs, costs.min(axis=1, keepdims=True) + _FOREIGN_LETTER)
    in_word = [_OUT_OF_PLACE * (shape_of(character).sign not in "eEm'\"-_") for character in characters]
    rows = np.array([characters[character] for character in tables]).reshape(len(PAGES), 0x80).T
    return costs[rows].transpose(0, 2, 1).reshape(0x80, -1), np.array(in_word, np.float32)[rows]


def _page_costs(counts: Costs) -> Costs:
    """Of the high bytes: by line, named language and single-byte page."""
    by_byte, in_word_costs = _byte_costs()
    in_words = counts[:, 0x100:]
    high = counts[:, 0x80:0x100] + in_words
    present = np.flatnonzero(high.any(axis=0))
    costs: Costs = (high[:, present] @ by_byte[present]).reshape(len(counts), -1, len(PAGES))
    costs += (in_words @ in_word_costs)[:, None, :]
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


def rough_readings(samples: Sequence[bytes], standing: Costs) -> Rough:
    """Of each sample in each of READINGS. All have a line for each cost in `standing`."""
    shape, joined = (len(samples), len(standing)), b"\n".join(samples)
    counts = _byte_counts(joined.split(b"\n"))
    foreign = FAULT * counts[:, FOREIGN[0]].reshape(shape)
    plain = _ASCII_BYTE * counts[:, :0x80].sum(axis=1).reshape(shape) + foreign
    # `standing` has each letter in its own best language, and so is too cheap beside these.
    ceiling = standing + counts[:, 0x80:].sum(axis=1).reshape(shape)

    # By sample, line, language and page.
    narrow = _page_costs(counts).reshape(*shape, -1, len(PAGES))
    narrow += plain[:, :, None, None]
    by_language = np.minimum(narrow, ceiling[:, :, None, None]).sum(axis=1)
    narrow_totals = (by_language + model().priors[: narrow.shape[2], None]).min(axis=1)

    # Python's own tables are near enough here, and far quicker on bytes that are full of faults.
    texts = ((joined + b"\n   ").decode(charset.codec, "replace")[:-4] for charset in FAMILIES)
    wide = line_costs("\n".join(texts).replace("\ufffd", "\udc01")).reshape(-1, *shape) + foreign
    return Rough(
        np.hstack([narrow.min(axis=2).transpose(0, 2, 1), wide.transpose(1, 0, 2)]).reshape(
            -1, len(standing)
        ),
        np.hstack([narrow_totals, np.minimum(wide, ceiling).sum(axis=2).T]).ravel(),
    )
