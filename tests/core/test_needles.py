"""A file with one plain history is told quickly, and the few lines that have another must still be found."""

import random

import pytest

from mojiscope.diagnose.prices import Scope
from mojiscope.diagnose.search import seem_enough
from mojiscope.history.model import AS_IT_STANDS
from tests.prose import FRENCH, RUSSIAN
from tests.support import damage, mend, report

JAPANESE = "地形はユニットの移動力と回避率に影響します。\n"


def lines_like(sentence, count):
    words, rng = sentence.split(), random.Random(1)
    return [" ".join(rng.sample(words, 7)) + "\n" for _ in range(count)]


def misread(*pages):
    return lambda line: damage(line, pages).encode()


def saved_as(codec):
    return lambda line: line.encode(codec)


@pytest.mark.parametrize("place", [3, 500])
@pytest.mark.parametrize(
    ("usual", "write_usual", "rare", "write_rare"),
    [
        (FRENCH, misread("cp1252"), FRENCH, misread("cp1252", "cp1252")),
        (RUSSIAN, misread("latin1"), RUSSIAN, misread("latin1", "latin1")),
        (RUSSIAN, misread("cp1252"), RUSSIAN, str.encode),
        (FRENCH, saved_as("cp1252"), FRENCH, str.encode),
        (FRENCH, saved_as("cp1252"), RUSSIAN, saved_as("cp1251")),
        (RUSSIAN, saved_as("cp1251"), RUSSIAN, saved_as("koi8-r")),
    ],
)
def test_two_lines_with_another_history_are_mended_too(usual, write_usual, rare, write_rare, place):
    lines = lines_like(usual, 900)
    data = b"".join(
        [*map(write_usual, lines[:place]), write_rare(rare) * 2, *map(write_usual, lines[place:])]
    )
    assert mend(data)[0] == "".join([*lines[:place], rare * 2, *lines[place:]]).encode()


def test_the_brief_search_sees_mojibake_among_many_long_words_that_are_a_little_odd():
    letters = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわ"
    odd = [f"{'海兵は水域の強固な守備隊を形成します' * 3}Mage）は{letter}\n" for letter in letters]
    for place in range(8):
        lines = [*odd[:place], damage(JAPANESE, ["cp1252"]), *odd[place:30]]
        assert not seem_enough([AS_IT_STANDS], [line.strip().encode() for line in lines], Scope())


@pytest.mark.parametrize(
    ("line", "saved"), [("República de Zimbabue", "cp850"), ("Zimbabvės gestų kalba", "cp1257")]
)
def test_check_warns_of_what_mend_is_sure_of(line, saved):
    data = line.encode(saved).decode("cp1252").encode()
    assert mend(data)[0] == line.encode()
    assert report(data).index.counts["mojibake"]
