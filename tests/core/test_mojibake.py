from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojiscope.history.mojibake import Span, describe_chain, find_spans, gather_evidence
from mojiscope.history.mojibake.anchors import anchor_seconds, is_anchor
from mojiscope.history.mojibake.misreadings import MISREADINGS
from tests.support import damage

SENTENCES = [
    "Le garçon a préféré rester à l’école.",
    "Příliš mnoho řádků v tabulce",
    "Поезд пришёл на станцию вовремя.",
    "Το τρένο έφτασε νωρίς σήμερα.",
    "明日の会議は三時からです。",
]
CLEAN = [
    *SENTENCES,
    "«\xa0Il a été renvoyé\xa0», dit-elle\xa0: «\xa0DÉJÀ\xa0?\xa0»",
    "Від річки віє вітер. Рік минув, її дії відомі. Гілка",
    "Ђаци воле своје учитеље и њихове приче",
    "“ATÉ AMANHÃ”, DISSE A IRMÃ…",
    "Tiếng Việt có nhiều dấu",
    "کتاب‌ها روی میز است। यह किताब है ภาษาไทย 👩‍💻❤️",
    "┌──┬──┐ │имя│ №│ ├──┼──┤ ╚══╩══╝",
    "x ≈ ±1, √π ≤ ∞, 5 м², 20 °C",
]


def repair(text, evidence=frozenset):
    for span in reversed(list(find_spans(text, evidence))):
        text = text[: span.start] + span.repaired + text[span.end :]
    return text


@pytest.mark.parametrize("misreading", MISREADINGS)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_damage_is_undone(sentence, misreading):
    assert repair(damage(sentence, [misreading])) == sentence


@pytest.mark.parametrize("line", CLEAN)
def test_clean_text_is_left_alone(line):
    assert repair(line) == line
    assert repair(line.upper()) == line.upper()
    assert gather_evidence(line) == frozenset()


def test_span_holds_only_the_damage():
    assert list(find_spans("– les Ã©tudes", frozenset)) == [Span(6, 8, "é", ("windows-1252",))]
    assert repair("a\nï»¿b \udc01Ã©") == "a\n\ufeffb \udc01é"
    assert repair("voilÃ  un cafÃ© â€\ufffd") == "voilÃ  un café â€\ufffd"


@pytest.mark.parametrize(
    ("chain", "description"),
    [
        (("windows-1252", "windows-1252"), "UTF-8 read as windows-1252, twice"),
        (("windows-1252", "koi8-r"), "UTF-8 read as windows-1252, then as koi8-r"),
    ],
)
def test_chain_is_in_the_order_of_damage(chain, description):
    (span,) = find_spans(damage("café", chain), frozenset)
    assert (span.repaired, span.chain) == ("é", chain)
    assert describe_chain(chain) == description


def test_evidence_settles_a_doubtful_span_and_is_asked_for_nothing_else():
    assert repair("PERÃš") == "PERÃš"
    assert repair("PERÃš", lambda: gather_evidence("un cafÃ©")) == "PERÚ"
    assert repair("PERÃš", lambda: frozenset(["koi8-r"])) == "PERÃš"
    assert repair("un cafÃ©\nl’été", lambda: pytest.fail("evidence was not needed")) == "un café\nl’été"


@pytest.mark.parametrize("pair", ["’é", "é\xa0", "«\xa0", "её", "Ві", "Рі", "──", "┌─", "├─", "╔═"])
def test_everyday_pairs_are_no_anchors(pair):
    assert not is_anchor(*pair)


pieces = st.one_of(
    st.sampled_from([*CLEAN, "\n", " ", "\udc01"]),
    st.builds(damage, st.text(max_size=4), st.lists(st.sampled_from(MISREADINGS), max_size=2)),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(pieces, max_size=6).map("".join))
def test_spans_reverse_exactly_and_need_an_anchor_on_their_line(text):
    position = 0
    for span in find_spans(text, lambda: frozenset(MISREADINGS)):
        assert position <= span.start < span.end
        position = span.end
        assert damage(span.repaired, span.chain) == text[span.start : span.end]
        assert min(text[span.start : span.end]) > "\x7f"
        line = text.split("\n")[text.count("\n", 0, span.start)]
        assert any(
            is_anchor(first, second) and second in anchor_seconds() for first, second in pairwise(line)
        )
