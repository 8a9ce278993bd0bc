"""What a few odd characters, a label or a few controls may and may not prove."""

import pytest

from mojiscope.diagnose.prices import Scope
from mojiscope.diagnose.search import explain
from mojiscope.history.model import AS_IT_STANDS
from mojiscope.tree.text_or_not import is_binary
from tests.support import document, mend, report

FILLER = "".join(f"Line {number} of the notes says nothing new.\n" for number in range(60))
SOUND = "See pages 12–19 of the “second” report.\n"


def warns(text):
    return bool(report(text).index.counts["mojibake"])


@pytest.mark.parametrize(
    "line",
    [
        "Edited by K. J¨arvinen and P. Lehtim¨aki.",
        "Thanks to L. Garc´ıa and M. Pe˜na.",
        'letters = "A Â Ã B C D E Ê F a â ã b c d e ê"',
        "The letters Â and Ã are sorted after A.",
        "Reported by (S•Ø•R•Ü•N) last week.",
        "".join(
            f"{key}    {letter}    CAPITAL LETTER\n"
            for key, letter in zip("ABVGDEKLMNOP", "АБВГДЕКЛМНОП", strict=True)
        ),
    ],
)
@pytest.mark.parametrize("others", ["", SOUND])
def test_odd_but_sound_text_is_neither_reported_nor_changed(line, others):
    text = f"{FILLER}{others}{line}\n"
    assert not warns(text)
    assert mend(text.encode())[0] in (text.encode(), None)


@pytest.mark.parametrize("line", ["Ask Ji\xf8\xed Dvo\xf8\xe1k.", "He said Ïðèâåò to us.", "Et voilÃ  tout."])
def test_a_word_or_two_among_sound_text_is_never_mended_unasked(line):
    data = f"{FILLER}{SOUND}{line}\n".encode()
    assert mend(data)[0] in (data, None)


@pytest.mark.parametrize(
    "line",
    ["See Â§ 4 of the terms.", "Et voilÃ  tout.", "By RenÈe LÈger and J¸rgen Kˆhler.", "It is 5 Î¼m wide."],
)
def test_plain_damage_is_still_reported(line):
    assert warns(f"{FILLER}{SOUND}{line}\n")


def test_one_string_of_accented_letters_draws_no_warning():
    assert not warns(FILLER + "Un café très tôt.\n" + 'sample = "âàäéèęöő"\n' * 12)


def keymap(label, letters):
    return f"scriptencoding {label}\nloadkeymap\n" + "".join(
        f"k{n}\t{one}\n" for n, one in enumerate(letters)
    )


@pytest.mark.parametrize(
    ("label", "letters"),
    [
        ("iso-8859-2", "šŠđĐčČćĆžŽ"),
        ("cp1251", "ЉЊЕРТЗУИОПШЂљњертзуиопшђ"),
        ("latin1", "ÀÁÂÃÄÅÈÉÊËàáâãäå"),
        ("latin1", "ùÙ"),
    ],
)
def test_a_label_decides_a_table_of_letters(label, letters):
    assert mend(keymap(label, letters).encode(label), "keys.vim")[0] == keymap("utf-8", letters).encode()


def test_a_search_that_may_suppose_nothing_leaves_the_text_as_it_stands():
    choice = explain(["café".encode()], Scope(finds_readings=False, finds_mojibake=False))
    assert choice.best.histories == (AS_IT_STANDS,)


def test_a_table_with_no_label_stays_unsure():
    assert mend(keymap("", "šŠđĐčČćĆžŽ").partition("\n")[2].encode("iso-8859-2"), "keys.vim")[0] is None


def test_one_code_page_in_the_name_decides_a_table_and_nothing_else():
    table = keymap("", "ΑΒΓΔΕΖΗΘΙΚ").partition("\n")[2]
    assert mend(table.encode("cp737"), "greek_cp737.vim")[0] == table.encode()
    assert mend(table.encode("cp737"), "cp737-to-cp869.vim")[0] is None
    words = "Поезд пришёл на станцию вовремя\n"
    assert mend(words.encode("cp1251"), "note-koi8-r.txt")[0] == words.encode()


@pytest.mark.parametrize("words", ["Поезд пришёл на станцию вовремя", "да", "нет"])
def test_a_label_does_not_decide_against_words(words):
    output = mend((keymap("latin1", "абвгдежз") + f'" {words}\n').encode("cp1251"), "keys.vim")[0]
    assert output is None or words in output.decode()


def test_a_label_does_not_decide_for_controls():
    output = mend(keymap("iso-8859-2", "šŠđĐčČćĆžŽ").encode("cp1250"), "keys.vim")[0]
    assert output is None or "š" in output.decode()


@pytest.mark.parametrize(
    "data",
    [
        bytes(range(4)),
        b"\x01" * 900 + b"\xe1\xcf" + b"\x01" * 900,
        b"P4\n8 8\n\xfb\x01\xf1\x07\xb0\x1f\xf0\xff",
        b"K\xe4,I\xcc\xcf(\xe5*\xce\xc8\xe4O\x05\xb1\x00",
    ],
)
def test_small_or_monotonous_data_is_binary(data):
    assert is_binary(document(data))


@pytest.mark.parametrize(
    "data",
    [
        *(
            text.encode(name)
            for text in ("ПОЕЗД ПРИШЁЛ", "Поезд пришёл.\r\n", "明日の会議は三時からです。", "ok\n", "สวัสดีครับ")
            for name in ("utf-16-le", "utf-16-be", "utf-32-le")
        ),
        "Name\tCity\nAnna\tBern\n".encode("cp037"),
        b"started\n" + "ПОЕЗД ПРИШЁЛ на станцию\r\n".encode("utf-16-le"),
        b"caf\xe9 opened\n" + b"\0" * 100 + b"closed\n",
        b"1\x01caf\xe9\x02bar\x03x\n2\x01th\xe9\x02pub\x03y\n",
        b"\0" * 100 + b"the log goes on\n",
    ],
)
def test_short_text_with_controls_is_text(data):
    assert not is_binary(document(data))
