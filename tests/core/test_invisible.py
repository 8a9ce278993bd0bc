"""Invisible characters: which are found, which are left to their work, and what a fix makes of them."""

import sys
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from mojiscope.document.pages import Document
from mojiscope.document.seams import PAGE
from mojiscope.rules import invisible_jobs
from mojiscope.rules.model import Severity
from mojiscope.unicode import invisible
from mojiscope.unicode.safe_text import visible
from tests.invisible_samples import EMOJI, flag, mixtures, tags
from tests.support import convert, found, report

EVERYTHING = "".join(map(chr, range(sys.maxunicode + 1)))
UNICODE_DATA = Path("/usr/share/unicode")
BOTH = ["zero-width", "bidi-control"]


def members(pattern):
    return regex.findall(pattern, EVERYTHING)


def fixed(text, codes=BOTH):
    return convert(text.encode(), fixes=codes)[0].decode()


def messages(text, **options):
    return [entry.message for entry in report(text, **options).entries()]


def test_the_tables_are_unicodes():
    assert members(f"[{invisible.DEFAULT_IGNORABLE}]") == members(r"\p{Default_Ignorable_Code_Point}")
    assert members(f"[{invisible.DIRECTION_MARKS}{invisible.PAIRED_BIDI_CONTROLS}]") == members(
        r"\p{Bidi_Control}"
    )
    assert set(members(r"\p{Extended_Pictographic}")) & set(members(r"\p{Emoji}")) <= set(
        members(f"[{invisible_jobs.EMOJI}]")
    )


def test_no_invisible_character_gives_another_a_job():
    assert (
        members(f"(?=[{''.join(invisible_jobs.SCRIPTS_SERVED.values())}{invisible_jobs.EMOJI}])" + r"\p{DI}")
        == []
    )


def test_every_ignorable_character_is_found_in_a_word_and_never_printed():
    ignorable = members(r"\p{DI}")
    text = "".join(f"pass{character}word\n" for character in ignorable)
    assert len(found(text, level=Severity.NOTE)) == len(ignorable)
    assert fixed(text, [*BOTH, "stray-bom", "odd-space"]) == "password\n" * len(ignorable)
    assert visible(text).isascii()


@pytest.mark.parametrize(
    "text",
    [
        EMOJI,
        flag("ustx"),
        "葛\U000e0100城 侮\ufe00 ∩\ufe00 “\ufe01 縮\u2060略",
        "ᠮᠣᠩᠭ\u180bᠣᠯ ᠬᠠᠷ\u180eᠠ",
        "کتاب\u200cها و نامه\u200c\u200cها",
        "ה־<b>API</b>\u200f, C++\u200e וגם ירושלַ\u034fִם",
        'msgstr "تاريخ"\nmsgstr "%d\u200f/%m\u200f/%Y"',
        "السعر: \u061c-5",
        "ශ්\u200dරී ലന്\u200d പ పోస్ట్\u200d\u200cస",
        "ភាសា\u200bខ្មែរ $1\u200b និង",
        "\u115fᅡ ᄀ\u1160 \u3164ㄸㅗ\u3164",
        "<mo>\u2062</mo>",
        "\u202bשלום, Bob!\n",
        'msgstr "\u202bשלום "\n"עולם\u202c"\n',
    ],
)
def test_characters_at_work_are_quiet_and_stay(text):
    assert found(text) == []
    assert fixed(text) == text


@pytest.mark.skipif(not UNICODE_DATA.exists(), reason="needs Debian's unicode-data")
@pytest.mark.parametrize(
    "name", ["emoji/emoji-test.txt", "emoji/emoji-variation-sequences.txt", "StandardizedVariants.txt"]
)
def test_unicodes_own_sequences_stay(name):
    rows = regex.findall(r"(?m)^([0-9A-F ]+);", (UNICODE_DATA / name).read_text("utf-8"))
    sequences = ["".join(chr(int(code, 16)) for code in row.split()) for row in rows]
    # A digit is an emoji only on a keycap.
    sequences = [s + "\u20e3" * bool(regex.fullmatch("[0-9#*][\ufe0e\ufe0f]", s)) for s in sequences]
    assert len(sequences) > 500
    for text in ("".join(sequences), " ".join(sequences)):
        assert fixed(text) == text


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("a\u3164 = 1\uffa0 \u115f\u1160", "a = 1 "),
        ("1\ufe0f2 é\U000e0100", "12 é"),
        ("❤\ufe0f\ufe0f\U000e0158", "❤\ufe0f"),
        ("葛\U000e0100\U000e0101", "葛\U000e0100"),
        ("👍\u200dok 👩\u200d\u200d💻", "👍ok 👩\u200d💻"),
        (flag("secret") + flag("hello") + "🏴" + tags("gbeng"), "🏴🏴🏴"),
        (flag("gbeng") + tags("and more"), flag("gbeng")),
        ("می" + "\u200b\u200c" * 40 + "شود", "می\u200cشود"),
        ("שלום\nabc\u200f\n", "שלום\nabc\n"),
        ("שלום pass\u200fword ไทย pass\u200bword", "שלום password ไทย password"),
        ("\u202d+1\u202c", "+1"),
        ("+1\u202c", "+1"),
        ("\u202ba\u202eb\u202cc\u202c", "\u202babc\u202c"),
        ("/*\u202e } \u2066if (admin)\u2069 \u2066 begin */", "/* } \u2066if (admin)\u2069  begin */"),
        ("\u202a" * 200 + "a" + "\u202c" * 200, "\u202a" * 125 + "a" + "\u202c" * 125),
    ],
)
def test_idle_characters_are_found_and_only_they_go(text, clean):
    assert found(text)
    assert fixed(text) == clean
    assert found(clean) == []


def test_an_open_control_that_hebrew_may_need_is_reported_but_kept():
    text = "x = 1 /* \u2067שלום */ return\n"
    assert "end it with U+2069" in messages(text)[0]
    assert fixed(text) == text


def test_hidden_text_is_spelled_out_safely():
    assert "'send the file'" in messages("ok" + tags("send the file"))[0]
    smuggled = "".join(chr(0xFE00 + byte if byte < 16 else 0xE0100 + byte - 16) for byte in b"hi\x1b[2J\n")
    assert r"'hi\x1b[2J\n'" in messages("😀" + smuggled)[0]
    (long,) = messages("a" + tags("word " * 5000))
    assert len(long) < 200


@given(st.lists(mixtures, min_size=10, max_size=10), st.sampled_from([BOTH, BOTH[:1], BOTH[1:]]))
def test_fixing_twice_is_fixing_once(texts, codes):
    for text in texts:
        once = fixed(text, codes)
        assert fixed(once, codes) == once
        assert regex.sub(r"\p{DI}", "", once) == regex.sub(r"\p{DI}", "", text)


@settings(max_examples=25)
@given(mixtures, mixtures, st.sampled_from(["utf-8", "utf-16le", "gb18030"]))
def test_results_are_the_same_wherever_a_page_ends(first, second, encoding):
    text = f"x{first}{second}x"

    def results(data):
        return found(data, encoding), convert(data, encoding, fixes=BOTH)[0]

    data = (text + "." * PAGE).encode(encoding)
    for length in range(1, len(text), max(len(text) // 8, 1)):
        seams = [0, len(text[:length].encode(encoding))]
        with pytest.MonkeyPatch.context() as patch:
            cut_pages_at(patch, [0])
            whole = results(data)
            cut_pages_at(patch, seams)
            assert results(data) == whole


def cut_pages_at(patch, starts):
    patch.setattr(Document, "page_start", lambda doc, n: starts[n] if n < len(starts) else doc.size)
    patch.setattr(Document, "page_number", lambda doc, at: sum(start <= at for start in starts[1:]))


@pytest.mark.parametrize("filler", ["word ", "語"])
def test_bidi_controls_pair_along_a_line_of_many_pages(filler):
    gap = filler * 5000
    paired = f"{gap}\u2067{gap}\u202b{gap}\u202c{gap}\u2069{gap}"
    assert found(paired) == []
    assert fixed(f"\u202e{paired}\u202c\u2066{gap}\u202a{gap}\n\u2069") == f"{paired}{gap}{gap}\n"


def test_a_run_over_many_pages_is_one_finding():
    assert found("a" + "\u200b" * 9000 + "b") == [("zero-width", 1, 27_000)]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.txt", "\ufeffhello\n", "--bom remove"),
        ("a.csv", "\ufeffid;n\n1;2\n", r"first column's name as '\ufeffid'"),
        ("a.txt", "\ufeffa\u200bb\n", "starts with a BOM"),
    ],
)
def test_the_verdict_mentions_a_leading_bom(name, text, words):
    assert words in report(text, name=name).verdict.sentence
    assert "BOM" not in report(text[1:], name=name).verdict.sentence


YAML = "\xa0a:\n \u3000b: 5\xa0€\n  -\xa0c\r\n"


def test_only_the_odd_spaces_that_indent_yaml_are_warnings():
    assert [entry.finding.offset for entry in report(YAML, name="a.YAML").entries()] == [0, 6, 22]
    assert not report(YAML, name="a.txt").has_findings
    with_notes = report(YAML.replace("\r", ""), level=Severity.NOTE, name="a.yml")
    assert [entry.severity.label for entry in with_notes.entries()] == [
        "warning",
        "warning",
        "note",
        "warning",
    ]
    assert with_notes.counts_in_words() == "3 warnings, 1 note"
