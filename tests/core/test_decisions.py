"""Decisions about places, held to a model that knows nothing of pages."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.transliteration import transliterated
from mojiscope.codes import Cause
from mojiscope.conversion.audit import audit, by_need, places
from mojiscope.conversion.decisions import Alike, Leave, Put, Read, Substitute, parse_decision
from mojiscope.conversion.policies import Newline, OnInvalid, OnUnmappable
from mojiscope.conversion.preview import preview
from mojiscope.document.seams import PAGE
from mojiscope.errors import Problem
from mojiscope.history.model import parse_histories
from tests.support import any_file, convert, converter, damage, mojiscope

MISREAD = parse_histories("utf-8:windows-1252:utf-8")


def charset(name):
    return resolve(name).charset


def garbled(text):
    return damage(text, ["cp1252"])


@st.composite
def misread_texts(draw):
    """Characters, each with its damaged form. Seams fall inside words, and inside misread characters."""
    word = st.text("éжΩ語x", min_size=1, max_size=4)
    filler = draw(st.sampled_from(["x", "x\n", "ж", "語"]))
    text = draw(word)
    for _ in range(draw(st.integers(0, 2))):
        text += filler * ((PAGE - draw(st.integers(0, 40))) // len(garbled(filler).encode()))
        text += draw(st.text("éжΩ語x \n", max_size=12))
    return text


@given(misread_texts(), st.data())
def test_the_output_is_what_was_decided_for_each_character(text, data):
    sources = [garbled(character).encode() for character in text]
    starts = [0]
    for source in sources:
        starts.append(starts[-1] + len(source))
    expected, decisions = list(text), []
    for character in data.draw(st.sets(st.sampled_from("éжΩ語"), max_size=2)):
        own = data.draw(st.none() | st.sampled_from(["", "Q"]))
        decisions.append(Alike(garbled(character), character, own))
        expected = [
            (garbled(character) if own is None else own) if was == character else now
            for was, now in zip(text, expected, strict=True)
        ]
    near_seams = [n for n in range(len(text)) if not 30 < starts[n] % PAGE < PAGE - 30]
    for number in data.draw(st.sets(st.sampled_from(near_seams), max_size=4)):
        own, span = data.draw(st.none() | st.sampled_from(["", "ö!"])), (starts[number], len(sources[number]))
        decisions.append(Leave(*span) if own is None else Put(*span, own))
        expected[number] = sources[number].decode() if own is None else own
    output, _ = convert(b"".join(sources), histories=MISREAD, decisions=tuple(decisions))
    assert output.decode() == "".join(expected)


@given(any_file(), st.data())
def test_preview_audit_and_output_agree_under_any_decisions(file, data):
    content, name = file
    offset = st.integers(0, len(content) - 1) | st.integers(PAGE - 9, PAGE + 9).map(
        lambda n: n % len(content)
    )
    length = st.integers(1, 6) | st.just(PAGE)
    decision = st.one_of(
        st.builds(Leave, offset),
        st.builds(Leave, offset, length),
        st.builds(Put, offset, length | st.just(0), st.sampled_from(["", "ö", "a\nΩ"])),
        st.builds(
            Read, offset, length, st.sampled_from(["cp850", "cp932", "utf-16le", "utf-8"]).map(charset)
        ),
        st.builds(Alike, st.sampled_from(["\r\n", "\0", "\\x80"]), st.none(), st.none() | st.just("é")),
        st.just(Substitute("Ω", "Ohm")),
    )
    settings = {
        "target": data.draw(st.sampled_from(["utf-8", "same", "latin1", "utf-16le"])),
        "invalid": OnInvalid.REPLACE,
        "unmappable": data.draw(st.sampled_from([OnUnmappable.SKIP, OnUnmappable.TRANSLIT])),
        "newline": data.draw(st.sampled_from([Newline.KEEP, Newline.LF])),
        "fixes": data.draw(st.sampled_from([(), ("nul",)])),
        "decisions": tuple(data.draw(st.lists(decision, max_size=3, unique=True))),
    }
    try:
        output, outcome = convert(content, name, **settings)
    except Problem as problem:
        assert any(
            words in str(problem) for words in ("cuts through", "beyond", "overlap", "BOM", "cannot hold")
        )
        return
    if output is None:
        return
    shown = converter(content, name, **settings)
    pages = range(shown.document.page_count)
    assert b"".join(unit.data for number in pages for unit in preview(shown, number)) == output
    *_, census = audit(shown)
    counted = Counter({group.key: group.count for group in census.groups.values()})
    assert counted == Counter(
        one.change.kind for page in places(shown, pages, lambda _: True) for one in page
    )
    assert (
        sum(count for kind, count in counted.items() if kind.cause == Cause.INVALID)
        == outcome.edits[Cause.INVALID]
    )


@given(
    st.one_of(
        st.builds(Put, st.integers(0, 99), st.integers(0, 9), st.text() | st.just("U+0041")),
        st.builds(
            Alike, st.text("-=>aÃ\0U+", min_size=1), st.none() | st.text("=>é"), st.none() | st.text("=a\n")
        ),
        st.builds(Substitute, st.sampled_from("=-Ł\u200b"), st.text("L ")),
        st.builds(Leave, st.integers(0, 99), st.none() | st.integers(1, 9)),
    )
)
def test_a_decision_is_read_back_from_its_option(decision):
    option, value = decision.option
    assert parse_decision(option, value) == decision
    assert value.isprintable() and not value.startswith("-")


def test_a_leave_covers_its_whole_span_across_pages():
    run = "\u200b" * PAGE
    data = f"a\u200bb{run}c\u200bd".encode()
    output, outcome = convert(data, fixes=["zero-width"], decisions=(Leave(2 * PAGE),))
    assert output.decode() == f"ab{run}cd"
    assert (outcome.edits["zero-width"], outcome.edits[Cause.LEFT]) == (2, 1)


def test_a_line_end_can_be_left_alone():
    assert convert(b'1,"p\r\nq"\r\n', newline=Newline.LF, decisions=(Leave(4),))[0] == b'1,"p\r\nq"\n'


def test_invalid_bytes_that_are_left_alone_are_a_loss():
    output, outcome = convert(b"caf\xe9 th\xe9", fallback="cp1252", decisions=(Leave(3),))
    assert output is None and [loss.offset for loss in outcome.losses] == [3]


def test_a_long_span_in_its_own_encoding_is_cut_by_its_own_characters():
    own = "表示ソフト" * 3000
    data = "é:".encode() + own.encode("cp932") + ":é".encode()
    assert convert(data, decisions=(Read(3, 30_000, charset("cp932")),))[0].decode() == f"é:{own}:é"


def test_the_audit_counts_letters_and_puts_losses_and_rarities_first():
    data = (garbled("größe é é é\n") * 2000 + garbled("Ł\n")).encode()
    *_, census = audit(converter(data, target="latin1", histories=MISREAD))
    rows = [(*group.key[1:], group.count) for group in sorted(census.groups.values(), key=by_need)]
    assert rows == [
        ("Ł", "?", 1),
        (garbled("Ł"), "Ł", 1),
        ("Ã¶", "ö", 2000),
        ("ÃŸ", "ß", 2000),
        ("Ã©", "é", 6000),
    ]


def test_kinds_past_the_limit_are_still_counted(monkeypatch):
    monkeypatch.setattr("mojiscope.scan.census.MOST_GROUPS", 3)
    *_, census = audit(converter("αβγδε\n".encode() * 9000, target="latin1"))
    assert [group.count for group in census.groups.values()] == [9000] * 3 and census.total == 45_000


@pytest.mark.parametrize(
    ("character", "target", "spelling"),
    [("ǖ", "latin1", "ü"), ("ế", "latin1", "ê"), ("Ж", "ascii", "Zh"), ("〜", "cp932", "～"), ("¥", "sjis", "Y"),
     ("\u200b", "ascii", ""), ("\ue000", "ascii", "?")],
)  # fmt: skip
def test_transliteration_keeps_as_much_as_the_target_has(character, target, spelling):
    assert transliterated(character, charset(target)) == spelling


def test_transliteration_composes_before_it_drops_an_accent():
    output, outcome = convert("e\u0301".encode(), target="latin1", unmappable=OnUnmappable.TRANSLIT)
    assert (output, outcome.loss_count) == (b"\xe9", 0)


@pytest.mark.parametrize(
    ("words", "says"),
    [("--leave 1", "nothing would change"), ("--put 3+1=x", "cuts through the character at 2+2"),
     ("--put 90+1=x", "beyond"), ("--put 0+2=x --put 1+1=y", "overlap"), ("--put 3", "OFFSET+LENGTH=TEXT"),
     ("--substitute ab=c", "one character"), ("-t ascii --substitute ö=ø", "lacks 'ø' too"),
     ("--put 0+1=x in.txt", "one file"), ("--read 0+1=nonsense", "nonsense"),
     ("--leave-all ö", "nothing would change"), ("--read 0+2=utf-16", "byte order"),
     ("--invalid keep --read 2+2=ascii", "cannot be kept")],
)  # fmt: skip
def test_a_decision_that_cannot_be_kept_stops_the_command(folder, words, says):
    (folder / "in.txt").write_text("Björn\n", "utf-8")
    result = mojiscope("convert", *words.split(), "in.txt")
    assert (result.returncode, result.stdout) == (2, b"") and says in result.stderr.decode()


def test_a_refusal_names_a_code_page_that_holds_everything():
    said = mojiscope("convert", "-t", "latin1", input="Łukasz Müller\n".encode()).stderr.decode()
    assert "-t windows-1250" in said and "--unmappable translit" in said


@pytest.mark.parametrize(
    ("name", "text", "words", "expected"),
    [
        ("a", "cafÃ©Â\xa0x naÃ¯ve", "convert --fix mojibake,odd-space --leave-all Ã©", "cafÃ© x naïve"),
        ("a", "cafÃ©â€‹x naÃ¯ve", "convert --fix mojibake,zero-width --leave-all Ã©", "cafÃ©x naïve"),
        ("a", "ï»¿Ã©tÃ© naÃ¯ve", "convert --fix mojibake --leave-all Ã©", "\ufeffÃ©tÃ© naïve"),
        ("a", "ï»¿cafÃ© naÃ¯ve", "convert --fix mojibake --leave 2", "ï»¿café naïve"),
        ("a", "â€œcafÃ©â€\ufffd naÃ¯ve", "mend --invalid replace --leave-all Ã©", "“cafÃ©\ufffd naïve"),
        ("a", "â€œcafÃ©â€\ufffd naÃ¯ve", "mend --put 14+8=”", "“café” naïve"),
        ("a.json", r'["caf\u00c3\u00a9\u00c3\u00a8"]', "mend --put 5+12=ö", r'["cafö\u00e8"]'),
        ("a", "a\r\nb\r\n", "convert --newline lf --leave 2+1", "a\r\nb\n"),
        ("a", "a ≠ 1½ 10²", "convert -t ascii//TRANSLIT", "a != 1 1/2 10^2"),
        ("a", "\u212b", "convert -t latin1//TRANSLIT --substitute U+212B=Ang", "Ang"),
    ],
)
def test_one_character_is_decided_on_whatever_befell_its_neighbours(folder, name, text, words, expected):
    (folder / name).write_bytes(text.encode())
    result = mojiscope(*words.split(), name)
    assert (result.returncode, result.stdout.decode()) == (0, expected), result.stderr


def test_a_span_of_utf16_loses_its_own_bom():
    data = b"ok\n" + "\ufeffhi é\n".encode("utf-16-be")
    assert convert(data, decisions=(Read(3, 12, charset("utf-16be")),))[0].decode() == "ok\nhi é\n"


def test_new_text_does_not_take_the_spelling_of_an_untouched_character():
    output, _ = convert(b"a \x87\x90 \x81\xe0\n", "cp932", "same", decisions=(Put(0, 1, "≒"),))
    assert output == b"\x81\xe0 \x87\x90 \x81\xe0\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [("a.csv", 'id,t\n1,"a “b”"\n2,a，b\n', "id,t\n1,\"a 'b'\"\n2,a b\n"), ("a.json", '["“Ł”"]', r'["\u201cL\u201d"]'),
     ("a.svg", '<a b="“">‹Ł›</a>', '<a b="&#8220;">&#8249;L&#8250;</a>')],
)  # fmt: skip
def test_transliteration_never_breaks_the_format(folder, name, text, expected):
    (folder / name).write_bytes(text.encode())
    assert (
        mojiscope("convert", "-t", "ascii//TRANSLIT", "--declaration", "keep", name).stdout.decode()
        == expected
    )


def test_a_change_is_of_whole_characters():
    *_, census = audit(converter(garbled("¡¡ hola!").encode(), histories=MISREAD))
    assert [(*group.key[1:], group.count) for group in census.groups.values()] == [("Â¡", "¡", 2)]
