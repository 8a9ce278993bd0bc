"""What lines cost under each history, and which history each of their tokens then takes."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from mojiscope.charsets.decoders.base import LONGEST_SEQUENCE, mark_for
from mojiscope.charsets.table import Family
from mojiscope.history.model import AS_IT_STANDS, History, Wear
from mojiscope.history.pieces import LOST
from mojiscope.history.undo import CUT, CUT_SHORT, LEFTOVER, guess_at, is_flawless, undo
from mojiscope.language.model import Costs, Numbers, model
from mojiscope.unicode.vector import np

# The costs, in nats, of what a history leaves unexplained.
_FIRST_FAULT, _LATER_FAULT = 15.0, 7.5  # bytes side by side, which mostly have one cause
_CUT_CHARACTER = 7.0  # half of an East Asian character, where a token ends
ANY_FAULT = 7.0  # that a file has any at all: paid once, as a history is
_LOST_CHARACTER = 6.0  # beside the cost of the guess at it
_LEFTOVER = 7.0
# Against dropped no-break spaces: a field may as well have been cut there, or it still has one.
_MAY_BE_CUT, _NOT_DROPPED = 8.0, 5.0
_MISREAD_C3, _NBSP = "\xc3".encode(), "\xa0".encode()
# A token that takes another history than its line.
_SWITCH = 7.0
# A line's ASCII words may be in another language than the rest, as in logs and markup.
_FOREIGN_FRAME = 5.5
_LONGEST_FRAME = 80

FAULT = "\udc01"
# No encoding has these bytes inside a character.
SEPARATORS = rb'\t\n\r ",;:<=>'
_RAGGED_END = re.compile(
    "(?:[\ud800-\udfff][\x80-\u02ff\u2013-\u2122\ud800-\udfff]{0,8})?\x17$", re.MULTILINE
)
# What is left of à, a no-break space or Š. Only a word in capitals ends in A tilde; A ring is a Norwegian word.
_WORN = re.compile(r"(?<![A-Z\xc7])\xc3 (?!O\b)|(?<=[^\nA-Z])\xc2 |[\xc2\xc3]  |\xc5 (?=[a-z])")
_SPACE_AFTER = {"\xc2": 10.0, "\xc3": 10.0, "\xc5": 6.0}
_FAULT_RUN = re.compile(f"{FAULT}+")
# Half of an emoji, and Java's NUL: not valid, but nothing except UTF-8 has that shape.
_NEARLY_UTF8 = re.compile("\udced[\udca0-\udcbf][\udc80-\udcbf]|\udcc0\udc80")
# A byte limit seldom leaves a lead byte all alone, and in windows-1252 these are words.
_ONE_LETTER_WORD = re.compile("^[\udce0\udce1\udce8\udce9](?= |$)", re.MULTILINE)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


@cache
def token_pattern(keeps_spaces: bool) -> re.Pattern[bytes]:
    """A token's non-ASCII part and all after it. Where spaces may stand for bytes, they stay with their character."""
    rest = rb"(?:[^%s]|(?<=[\x80-\xff]) {1,2})*+" if keeps_spaces else rb"[^%s]*+"
    return re.compile(
        rb"(?<![^%s])[^%s\x80-\xff]*+[\x80-\xff]" % (SEPARATORS, SEPARATORS) + rest % SEPARATORS
    )


def _scored(tokens: list[bytes], history: History) -> list[tuple[str, float]]:
    """For each token, the text to weigh and what its flaws add."""
    scored = _undone(tokens, history)
    if history.wear is not Wear.SQUEEZED:
        return scored
    doubts = (_MAY_BE_CUT * token.endswith(_MISREAD_C3) + _NOT_DROPPED * (_NBSP in token) for token in tokens)
    return [(text, penalty + doubt) for (text, penalty), doubt in zip(scored, doubts, strict=True)]


def _undone(tokens: list[bytes], history: History) -> list[tuple[str, float]]:
    joined = b"\n".join(tokens)
    undone = undo(joined, history)
    if not is_flawless(undone):
        undone = _with_cuts_guessed(joined) if history == AS_IT_STANDS else _a_fault_for_each_byte(undone)
    if CUT_SHORT in joined:
        undone = _RAGGED_END.sub("", undone)
    if is_flawless(undone) and not (" " in undone and _WORN.search(undone)):
        return [(text, 0.0) for text in undone.split("\n")]
    texts = undone.replace(LOST, "").replace(LEFTOVER, "").split("\n")
    may_be_cut = history.saved_as.family is Family.MULTI_BYTE
    penalties = (_penalty(token, may_be_cut=may_be_cut) for token in undone.split("\n"))
    return list(zip(texts, penalties, strict=True))


def _penalty(undone: str, *, may_be_cut: bool) -> float:
    penalty = _LEFTOVER * undone.count(LEFTOVER) + _LOST_CHARACTER * undone.count(LOST)
    if " " in undone:
        penalty += sum(_SPACE_AFTER[worn[0]] for worn in _WORN.findall(undone))
    faults = undone.count(FAULT)
    if may_be_cut and faults == 1 and undone.endswith(FAULT):
        return penalty + _CUT_CHARACTER
    runs = len(_FAULT_RUN.findall(undone)) if faults > 1 else faults
    return penalty + _FIRST_FAULT * runs + _LATER_FAULT * (faults - runs)


def _a_fault_for_each_byte(marked: str) -> str:
    for length in range(2, LONGEST_SEQUENCE + 1):
        marked = marked.replace(mark_for(length), FAULT * length)
    return marked


def _with_cuts_guessed(data: bytes) -> str:
    text = _NEARLY_UTF8.sub(f"{LOST}\U0001f600", data.decode(errors="surrogateescape"))
    text = _ONE_LETTER_WORD.sub(FAULT, text)
    text = CUT.sub(lambda cut: LOST + guess_at(cut[0].encode(errors="surrogateescape")), text)
    return _ESCAPED_BYTE.sub(FAULT, text)


class Assignment(NamedTuple):
    """For each token: its history, and how far behind the next different text is."""

    histories: list[int]
    margins: list[float]


class Weighing:
    """Each line must have a byte beyond ASCII."""

    def __init__(self, lines: Sequence[bytes], histories: Sequence[History]) -> None:
        self.histories = histories
        pattern = token_pattern(any(history.wear is not Wear.NONE for history in histories))
        found = [list(pattern.finditer(line)) for line in lines]
        self.tokens = [token for tokens in found for token in tokens]
        counts = np.fromiter(map(len, found), np.intp, len(found))
        self.line_of = np.repeat(np.arange(len(lines)), counts)
        self._line_starts = np.cumsum(counts) - counts

        distinct = {token: row for row, token in enumerate(dict.fromkeys(token[0] for token in self.tokens))}
        by_history = [_scored(list(distinct), history) for history in histories]
        results = [result for of_token in zip(*by_history, strict=True) for result in of_token]
        self.texts = list(dict.fromkeys(text for text, _ in results))
        numbers = {text: number for number, text in enumerate(self.texts)}
        frames = [pattern.sub(b"", line)[:_LONGEST_FRAME].decode() for line in lines]
        costs = model().costs([*self.texts, *frames])

        rows = [distinct[token[0]] for token in self.tokens]
        shape = len(distinct), len(histories)
        # By token and history.
        self.text_numbers = np.array([numbers[text] for text, _ in results]).reshape(shape)[rows]
        self.penalties = np.array([penalty for _, penalty in results], np.float32).reshape(shape)[rows]
        # A token hardly leaves its line's history for one that cannot read it either.
        self.switch_costs: Costs = np.where(self.penalties > 0, 2 * _SWITCH, _SWITCH).astype(np.float32)
        self.is_faulty = np.array([FAULT in text for text in self.texts])[self.text_numbers]
        self.text_costs = costs[: len(self.texts)]
        self.frame_costs = costs[len(self.texts) :]
        self.frame_costs -= self.frame_costs.min(axis=1, keepdims=True)
        np.minimum(self.frame_costs, _FOREIGN_FRAME, out=self.frame_costs)

    def token_costs(self, languages: Numbers | slice = slice(None), tokens: slice = slice(None)) -> Costs:
        """By token, history and language."""
        costs: Costs = self.text_costs[:, languages][self.text_numbers[tokens]]
        costs += self.penalties[tokens, :, None]
        return costs

    def line_costs(self, weights: Costs) -> Costs:
        """By line, history and language, with a weight for each token. A line at a time takes little memory."""
        lines = map(slice, self._line_starts, [*self._line_starts[1:], None], strict=True)
        sums = [
            weights[line] @ self.token_costs(tokens=line).reshape(len(weights[line]), -1) for line in lines
        ]
        return np.array(sums).reshape(len(sums), len(self.histories), -1)

    def by_line(self, by_token: Costs) -> Costs:
        sums: Costs = np.add.reduceat(by_token, self._line_starts)
        return sums

    def assign(self, line_costs: Sequence[Sequence[float]], language_costs: Sequence[float]) -> Assignment:
        """The costs are what each line pays for taking each history, and any line for being in each language."""
        fees = np.array(language_costs, np.float32) if language_costs else model().priors
        costs = self.token_costs() + ANY_FAULT * self.is_faulty[:, :, None]
        tokens = np.arange(len(self.tokens))
        totals = (
            self.by_line(
                np.minimum(costs, (costs + self.switch_costs[:, :, None]).min(axis=1, keepdims=True))
            )
            + (self.frame_costs + fees)[:, None, :]
        )
        totals += np.array(line_costs, np.float32)[:, :, None]
        languages = totals.argmin(axis=2)
        # By token: the cost of its whole line, for each history of the line and of the token itself.
        own = np.take_along_axis(costs, languages[self.line_of][:, None, :], axis=2).transpose(0, 2, 1)
        own = own + self.switch_costs[:, None, :] * (1 - np.eye(len(self.histories), dtype=np.float32))
        options = (own - own.min(axis=2, keepdims=True) + totals.min(axis=2)[self.line_of][:, :, None]).min(
            axis=1
        )
        chosen = options.argmin(axis=1)
        least = options[tokens, chosen]
        options[self.text_numbers == self.text_numbers[tokens, chosen][:, None]] = np.inf
        return Assignment(chosen.tolist(), (options.min(axis=1) - least).tolist())
