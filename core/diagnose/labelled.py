"""Whether a file's own label may decide its encoding, because its text cannot."""

import re
from collections.abc import Sequence

from mojiscope.charsets.table import Family
from mojiscope.diagnose.confidence import SURE_MARGIN, doubt_about
from mojiscope.diagnose.planner import Planned
from mojiscope.diagnose.prices import DEFAULT_LABELS, Prices, Scope
from mojiscope.diagnose.proof import C1_CONTROL, LEAST_TABLE
from mojiscope.diagnose.search import explain
from mojiscope.document.labels import find_labels
from mojiscope.document.pages import Document
from mojiscope.history.model import AS_IT_STANDS, History
from mojiscope.history.undo import is_flawless, undo
from mojiscope.history.weighing import token_pattern
from mojiscope.language.typography import LETTERS, shape_of

# With more tokens than this that may be words, the text can speak for itself.
_MOST_WORDS, _LONGEST_WORD = 40, 80
_MAY_BE_WORD = re.compile(rb"[\x80-\xff][A-Za-z\x80-\xff]|[A-Za-z][\x80-\xff]")
# In a table of letters, these are two keys and no word.
_KEY_PAIR = re.compile(rb"[!-~].|.[!-~]|(.)\1")
_WORD = re.compile(f"H[{LETTERS}]*|[{LETTERS}]{{2,}}")


def deciding_label(planned: Planned, pages: Sequence[int], prices: Prices) -> History | None:
    """The label's reading, if that is sound on these pages and no other gives words against it."""
    document, histories = planned.document, planned.repair.histories
    if not (planned.selection and prices.labelled) or planned.trial.codes:
        return None
    (charset,) = prices.labelled
    labelled = History(charset)
    if charset.family not in (Family.SINGLE_BYTE, Family.MULTI_BYTE):
        return None
    if (histories == (labelled,) or charset.name in DEFAULT_LABELS) and not doubt_about(planned):
        return None
    labels = find_labels(document)
    if any(label.choice.charset is not charset for label in labels):
        return None
    reach = [range(labels[0].end), *(label.reach for label in labels)]
    words = _possible_words(document, pages, labelled, reach)
    return None if words is None or (words and _contradict(words, labelled, prices)) else labelled


def _possible_words(
    document: Document, pages: Sequence[int], labelled: History, reach: list[range]
) -> list[bytes] | None:
    """None if there are many, or if some token is UTF-8, is no text under the label, or is beyond its reach."""
    words, seen = list[bytes](), set[bytes]()
    for page in map(document.page, pages):
        for found in token_pattern(False).finditer(document.source.read(page.start, page.end)):
            if not any(page.start + found.start() in part for part in reach):
                return None
            if (token := found[0]) in seen:
                continue
            seen.add(token)
            text = undo(token, labelled)
            if not is_flawless(text) or C1_CONTROL.search(text) or is_flawless(undo(token, AS_IT_STANDS)):
                return None
            if _MAY_BE_WORD.search(token):
                words.append(token)
            if len(words) > _MOST_WORDS or len(token) > _LONGEST_WORD:
                return None
    is_table = len(seen) - len(words) > max(len(words), LEAST_TABLE)
    return [word for word in words if not (is_table and _KEY_PAIR.fullmatch(word))]


def _contradict(tokens: list[bytes], labelled: History, prices: Prices) -> bool:
    """Whether a reading that fits them about as well as any makes other words of them than the label does."""
    best, rivals = explain(tokens, Scope(prices))
    own = [undo(token, labelled) for token in tokens]
    return any(
        text not in own and _has_word(text)
        for one in (best, *rivals)
        if one.cost - best.cost < SURE_MARGIN
        for text in one.texts
    )


def _has_word(text: str) -> bool:
    """Two letters are enough, since a label may be a template's."""
    signs = "".join(shape_of(character).sign for character in text)
    return any(word.strip("aA") for word in _WORD.findall(signs))
