"""Whether a file's own label or name may decide its encoding, because its text cannot."""

import os
import re
from collections.abc import Sequence

from mojiscope.charsets.aliases import find
from mojiscope.charsets.table import Charset, Family
from mojiscope.diagnose.confidence import doubt_about
from mojiscope.diagnose.planner import Planned
from mojiscope.diagnose.prices import DEFAULT_LABELS, SURE_MARGIN, Prices, Scope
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
_PAGE_NAME = re.compile(
    r"(?i)(?<![a-z0-9])(?:(?:cp|windows-)[0-9]{3,4}|iso-?8859-[0-9]+|latin[0-9]|koi8-[ru])(?![a-z0-9])"
)


def _in_name(document: Document) -> list[Charset]:
    """As in greek_cp737.vim. A name with two, such as cp437-to-latin1.txt, says nothing."""
    names = _PAGE_NAME.findall(os.path.basename(document.source.content_name))
    return [choice.charset for name in names if (choice := find(name))] if len(names) == 1 else []


def deciding_label(planned: Planned, pages: Sequence[int], prices: Prices) -> History | None:
    """The label's reading, if that is sound on these pages and no other gives words against it."""
    document, histories = planned.document, planned.repair.histories
    named = prices.labelled or _in_name(document)
    if not (planned.selection and named) or planned.trial.codes:
        return None
    (charset,) = named
    labelled = History(charset)
    if charset.family not in (Family.SINGLE_BYTE, Family.MULTI_BYTE):
        return None
    is_weak = charset.name in DEFAULT_LABELS or not prices.labelled
    if (histories == (labelled,) or is_weak) and not doubt_about(planned):
        return None
    labels = find_labels(document)
    if any(label.choice.charset is not charset for label in labels):
        return None
    reach = [range(labels[0].end), *(label.reach for label in labels)] if labels else [range(document.size)]
    prices = prices._replace(labelled=frozenset(named))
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
