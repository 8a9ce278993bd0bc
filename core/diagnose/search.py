"""The search for the histories that explain a sample: propose, choose, and look again at what is still odd."""

from collections.abc import Sequence

from mojiscope.charsets.table import UTF8, supersets
from mojiscope.diagnose.choice import Choice, Chooser
from mojiscope.diagnose.explanation import Explanation
from mojiscope.diagnose.prices import NARROWER, Prices, Scope
from mojiscope.diagnose.proposals import Proposer
from mojiscope.history.model import AS_IT_STANDS, History, Wear
from mojiscope.history.undo import CUT_SHORT, is_flawless, undo
from mojiscope.history.weighing import token_pattern
from mojiscope.language.oddness import is_odd, odd_share, stray_letters

_MOST_ROUNDS = 6
_BRIEF_LEAD = 3.0  # nats
_MOST_PROPOSED_FROM = 1200  # bytes
_ODDEST = 4


def explain(lines: Sequence[bytes], scope: Scope) -> Choice:
    """Each line has a byte beyond ASCII."""
    histories = list(dict.fromkeys([AS_IT_STANDS, *scope.required]))
    required = frozenset(map(histories.index, scope.required))
    if not (scope.finds_readings or scope.finds_mojibake):
        return Chooser(lines, histories, scope.prices).choose(required or frozenset({0}), is_settled=True)
    needless = _wider_than_labelled(lines, scope.prices)
    asked: set[tuple[History, tuple[bytes, ...]]] = set()
    questions = [(history, tuple(lines)) for history in histories]
    for _ in range(_MOST_ROUNDS):
        asked.update(questions)
        found = (each for history, parts in questions for each in _proposals(parts, history, scope))
        proposed = [history for history in found if history not in needless]
        if len(asked) > len(questions) and set(proposed) <= set(histories):
            break
        histories = list(dict.fromkeys([*histories, *proposed]))
        chooser = Chooser(lines, histories, scope.prices)
        choice = chooser.choose(required)
        odd = (question for lead in _to_follow(choice) for question in _still_odd(chooser.tokens, lead))
        questions = [question for question in dict.fromkeys(odd) if question not in asked]
        if not questions:
            break
        # Only what came near goes on to the next round.
        near = [history for explanation in (choice.best, *choice.rivals) for history in explanation.histories]
        histories = list(dict.fromkeys([*histories[: 1 + max(required, default=0)], *near]))
    unworn = [history for history in histories if history.wear is Wear.NONE]
    if choice.best.unexplained_share and set(choice.best.histories) <= set(unworn) and unworn != histories:
        # Wear joins a word to the next, which may be in another encoding.
        return Chooser(lines, unworn, scope.prices).choose(required)
    return choice


def seem_enough(histories: Sequence[History], lines: Sequence[bytes], scope: Scope) -> bool:
    """A brief search of valid UTF-8, for anything better than some histories. Most text passes it."""
    # A space after a word may be what is left of one of its bytes.
    tokens = [token + b" " for token in dict.fromkeys(token_pattern(False).findall(b"\n".join(lines)))]
    known = list(dict.fromkeys([AS_IT_STANDS, *histories]))
    suspects = {history: _suspects(tokens, history) for history in histories}
    # Where no line is right as it stands, only what its history leaves odd may have had another.
    suspects.setdefault(AS_IT_STANDS, suspects[histories[0]])
    proposed = (
        history
        for start in known
        for history in Proposer(suspects[start], start, scope.prices).misreadings(
            only_utf8=start not in histories
        )
        if not _overrules_reading(history, scope)
    )
    choice = Chooser(lines, list(dict.fromkeys([*known, *proposed])), scope.prices).choose()
    close = [one for one in choice.rivals if one.cost - choice.best.cost < _BRIEF_LEAD]
    return all(set(one.histories) <= set(histories) for one in (*_to_follow(choice), *close))


def _suspects(tokens: list[bytes], history: History) -> Sequence[bytes]:
    texts = {token: text for token in tokens if is_flawless(text := undo(token, history))}
    strays = stray_letters("".join(texts.values()))
    suspects = [token for token, text in texts.items() if _is_suspect(text, strays)] or tokens[:1]
    if sum(map(len, suspects)) > _MOST_PROPOSED_FROM:
        # Garbage is odd all through, and must not be thinned out with the words that are odd in one place.
        suspects.sort(key=lambda token: -odd_share(texts.get(token, "")))
        return [*suspects[:_ODDEST], *_fewer(suspects[_ODDEST:])]
    return suspects


def _fewer(parts: Sequence[bytes]) -> Sequence[bytes]:
    while sum(map(len, parts)) > _MOST_PROPOSED_FROM and len(parts) > 8:
        parts = [part for number, part in enumerate(parts) if number % 4 != 3]
    return parts


def _is_suspect(text: str, strays: set[str]) -> bool:
    return is_odd(text) or not is_flawless(text) or not strays.isdisjoint(text)


def _wider_than_labelled(lines: Sequence[bytes], prices: Prices) -> set[History]:
    """A vendor's extension reads a few symbols otherwise, which is no reason to overrule a label that fits."""
    labels = (label for label in prices.labelled if label.name in NARROWER and not label.is_single_byte)
    whole = [line for line in lines if not line.endswith(CUT_SHORT)]
    fitting = (label for label in labels if is_flawless(undo(b"\n".join(whole), History(label))))
    return {History(wider) for label in fitting for wider in supersets(label)}


def _proposals(parts: Sequence[bytes], history: History, scope: Scope) -> list[History]:
    found = (
        Proposer(parts, history, scope.prices).other_misreaders()
        if scope.finds_mojibake and history.misreadings
        else []
    )
    parts = _fewer(parts)
    faulty = [part for part in parts if not is_flawless(undo(part, AS_IT_STANDS))]
    if scope.finds_readings and faulty:
        found += Proposer(faulty, history, scope.prices).readings()
    readable = parts if history != AS_IT_STANDS else [part for part in parts if _has_utf8(part)]
    if readable:
        proposer = Proposer(readable, history, scope.prices)
        found += proposer.wider_kin() if scope.finds_readings or history.is_mojibake else []
        found += proposer.misreadings() if scope.finds_mojibake else []
    return [history for history in found if not _overrules_reading(history, scope)]


def _overrules_reading(history: History, scope: Scope) -> bool:
    return any(
        step.read_as is scope.read_as and step.written_in is not UTF8 for step in history.misreadings[:1]
    )


def _has_utf8(part: bytes) -> bool:
    """Whether most of its non-ASCII bytes are UTF-8."""
    text = part.decode(errors="ignore")
    return not text.isascii() and 2 * len(text.encode()) > len(part) + len(part.decode("ascii", "ignore"))


def _to_follow(choice: Choice) -> list[Explanation]:
    """Everyday mojibake may be the outer layer of other garbage, and then looks no better for being undone."""
    everyday = [one for one in choice.rivals if all(history.is_everyday for history in one.histories)]
    return [choice.best, *everyday[: choice.best.excess > 0]]


def _still_odd(tokens: list[bytes], best: Explanation) -> list[tuple[History, tuple[bytes, ...]]]:
    """For each history, the tokens that it leaves unlike ordinary text."""
    questions = []
    for history in best.histories:
        own = {
            token: text
            for token, text, taken in zip(tokens, best.texts, best.token_histories, strict=True)
            if taken == history
        }
        strays = stray_letters("".join(own.values()))
        odd = (token for token, text in own.items() if _is_suspect(text, strays))
        if parts := tuple(odd):
            questions.append((history, parts))
            if history.misreadings and history.original is not UTF8:  # its original may be a similar page
                questions.append((history._replace(misreadings=history.misreadings[:-1]), parts))
        kin = {other for other in best.histories if other.misreadings and other.original is history.original}
        if history in kin and len(kin) > 1:  # a third page may have misread it all
            taken = zip(tokens, best.token_histories, strict=True)
            questions.append((history, tuple(token for token, other in taken if other in kin)))
    return questions
