"""A fast path only proves a block clean, counts, or gives the very same bytes."""

import random
import re
from functools import reduce

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARK
from mojiscope.charsets.table import CHARSETS, UTF8
from mojiscope.diagnose.trial import Trial, try_out
from mojiscope.document.tally import tally, tally_lines, tally_text
from mojiscope.history.model import parse_histories
from mojiscope.history.signs import Signs
from mojiscope.language import oddness
from mojiscope.language.kinds import kind_number
from mojiscope.tree.glance import Glance, glance_at
from mojiscope.tree.text_or_not import is_binary
from mojiscope.unicode import vector
from mojiscope.unicode.gist import gist_of
from tests.prose import FRENCH, PNG, RUSSIAN, plant
from tests.support import any_file, converter, damage, document, files, report

EDGE_BYTES = bytes.fromhex("00 0A 0D 41 7F 80 8F 90 9F A0 BF C0 C1 C2 DF E0 E1 ED EF F0 F1 F4 F5 FF")


def test_vector_counts_match_the_codec(fast_paths):
    rng = random.Random(1)
    for _ in range(5000):
        block = document(b"x" + bytes(rng.choices(EDGE_BYTES, k=rng.randrange(7))), "utf-8").first_page
        assert tally(block) == tally_text(*block.replaced()), block.data
        sparse = document(b"x" * rng.randrange(2000, 2008) + block.data + b"y" * rng.randrange(20)).first_page
        assert tally(sparse) == tally_text(*sparse.replaced()), block.data


PLANS = st.fixed_dictionaries(
    {
        "target": st.sampled_from(
            ["same", "utf-8", "utf-16le", "utf-16be", "windows-1252", "latin1", "windows-31j"]
        ),
        "newline": st.sampled_from(["keep", "keep", "lf", "crlf", "cr"]),
        "invalid": st.sampled_from(["replace", "skip", "escape"]),
        "unmappable": st.sampled_from(["replace", "xml"]),
    }
)


@pytest.mark.parametrize("name", ["utf-8", "utf-16le", "windows-1252", "iso-8859-1", "windows-31j"])
@given(draws=st.data(), plan=PLANS)
def test_bulk_conversion_gives_the_bytes_of_the_plain_one(fast_paths, name, draws, plan):
    data = draws.draw(files(name, broken=draws.draw(st.booleans())))
    fallback = draws.draw(st.sampled_from([None, "cp1252", "koi8-r"])) if name == "utf-8" else None
    subject = converter(data, name, fallback=fallback, **plan)
    for pages in (range(subject.document.page_count), range(1, subject.document.page_count)):
        block = subject.document.block(pages)
        if bulk := subject._in_bulk(block, pages):
            assert bulk == subject._by_pieces(block, pages)


@pytest.mark.parametrize("name", ["windows-1252", "iso-8859-15", "iso-8859-1", "iso-8859-9"])
@given(st.binary(max_size=8), st.text("é€’Šğ¤Ð\x81\x92Ω", max_size=5))
def test_the_way_through_latin1_agrees_with_the_codec(name, data, text):
    decoder, padding = document(b"", name).decoder, "x" * 9000
    assert decoder.decode(padding.encode() + data, "replace") == padding + data.decode(
        decoder.charset.codec, "replace"
    )
    if "?" in text.encode(decoder.charset.codec, "replace").decode("latin-1"):
        with pytest.raises(UnicodeEncodeError):
            decoder.encode(padding + text)
    else:
        assert decoder.encode(padding + text) == (padding + text).encode(decoder.charset.codec)


@given(st.lists(st.sampled_from(EDGE_BYTES), max_size=12).map(bytes))
@settings(max_examples=500)
def test_utf8_faults_are_marked_as_the_codec_finds_them(data):
    assert decoder_for(UTF8).decode(data) == data.decode("utf-8", MARK)


LINES = st.lists(st.sampled_from([*"ab\n\r é\xa0\u2009\u202f’語", "\r\n", "x" * 40])).map("".join)


@given(LINES)
def test_vector_counts_of_lines_runs_and_characters(text):
    data, spaces = text.encode(), "\xa0\u2009\u202f"
    assert vector.count_high_lines(data) == sum(not line.isascii() for line in data.splitlines())
    assert vector.count_high_runs(data) == len(re.findall(rb"[\x80-\xff]+", data))
    assert vector.count_characters(data, spaces) == sum(map(text.count, spaces))
    assert vector.bytes_between(data, 0x80, 0x9F) == bytes(byte for byte in data if 0x80 <= byte <= 0x9F)


@given(LINES, st.integers(0, 9), LINES)
@settings(max_examples=200)
def test_a_gist_keeps_high_bytes_with_their_neighbours_and_knows_their_places(text, shift, end):
    data = f"{text}{'x' * (40_000 + shift)}{end}".encode()
    runs, gist = re.compile(rb"(?s)(?=((?:^|[\0-\x7f])[\x80-\xff]+.?))"), gist_of(data)
    assert len(gist.data) < len(data)
    assert runs.findall(gist.data) == runs.findall(data)
    kept, every = ([at for at, byte in enumerate(one) if byte > 0x7F] for one in (gist.data, data))
    assert gist.in_whole(kept) == every


@given(any_file(["utf-8", "windows-1252", "windows-31j", "gb18030", "utf-16le"]))
def test_lines_are_counted_alike_without_decoding(fast_paths, file):
    subject = document(*file)
    block = subject.block(range(subject.page_count))
    plain = tally_text(*block.replaced())
    assert tally(block) == plain
    assert tally_lines(block)[2:] == plain[2:]


WORDS = [
    *FRENCH.split(),
    *RUSSIAN.split(),
    "Łódź",
    "東京",
    "don’t",
    "CAFÉ®",
    "weiß…",
    "ﬁn",
    "8°",
    "кГц",
    "🎵",
]
MISREAD = st.tuples(st.sampled_from(WORDS), st.sampled_from(["cp1252", "latin1", "cp1251", "ibm850"]))
PROSE = st.lists(st.sampled_from(WORDS) | MISREAD.map(lambda pair: damage(pair[0], pair[1:]))).map(" ".join)


@given(PROSE | st.text(st.characters(max_codepoint=0x2600), max_size=8))
@settings(max_examples=300)
def test_a_long_text_is_sifted_to_the_same_odd_runs_and_strays(text):
    long = f"{text} {'x' * 9000}"
    runs, strays = oddness.odd_runs_and_strays(long)
    assert [run.span() for run in runs] == [run.span() for run in oddness.odd_runs(long)]
    assert strays == oddness.stray_letters(long)


def test_every_kind_of_character_has_a_number_that_fits():
    assert max(map(kind_number, map(chr, range(0x20000)))) < 64


@given(PROSE)
def test_signs_are_found_in_bulk_where_the_pattern_finds_them(text):
    signs = Signs({CHARSETS["windows-1252"], CHARSETS["windows-1251"]})
    data = text.replace(" ", "\n").encode()

    def lines(places):
        return {data.count(b"\n", 0, place) for place in places}

    assert lines(signs.places_in(data + b" " * 20_000)) == lines(signs.places_in(data))


@st.composite
def partly_misread(draw):
    """Several pages, with some lines or all of them misread."""
    rng, share = random.Random(draw(st.integers(0, 999))), draw(st.sampled_from([0.02, 0.3, 1]))
    words = draw(st.sampled_from([WORDS, [*FRENCH.split(), *["plain"] * 40]]))
    lines = (
        " ".join(rng.choices(words, k=rng.randint(0, 9))) + rng.choice(["\n", "\r\n"]) for _ in range(900)
    )
    data = "".join(damage(line, ["cp1252"]) if rng.random() < share else line for line in lines).encode()
    return data, parse_histories("utf-8:cp1252:utf-8" + ",utf-8" * (share < 1))


@given(partly_misread())
@settings(max_examples=15)
def test_mojibake_is_undone_by_the_block_as_by_the_page(file):
    subject = converter(file[0], histories=file[1])
    pages = range(1, subject.document.page_count)
    block = subject.document.block(pages)
    assert subject._in_bulk(block, pages) == subject._by_pieces(block, pages)


@given(partly_misread())
@settings(max_examples=15)
def test_a_plan_is_tried_by_the_block_as_by_the_page(file):
    facts = converter(file[0], histories=file[1]).facts
    pages = range(facts.document.page_count)
    whole = try_out(facts.mender, pages)
    by_page = reduce(Trial.then, (try_out(facts.mender, [number]) for number in pages))
    assert whole._replace(leads=[]) == by_page._replace(leads=[])


ASCII_PARTS = [b"a b", b"\n", b"\r\n", b"\r", b"\0", b"\x1b$B", b"\x04", b"\x1a", b"#!", b"\\u00c3\\u00a9",
               b"%PDF-1.", b"x" * 32766, b'<?xml version="1.0" encoding="utf-16"?>',
               b"# coding: latin-1\n", b"\xe9"]  # fmt: skip


@given(
    st.lists(st.sampled_from(ASCII_PARTS), max_size=5).map(b"".join), st.sampled_from(["a", "a.json", "a.py"])
)
@settings(max_examples=300)
@example(data=b"x" * 32767 + b"\r\r\n", name="a")
def test_a_glance_says_only_what_a_full_check_would(folder, data, name):
    (folder / name).write_bytes(data)
    seen = glance_at(name, 1 << 20)
    if seen is Glance.PLAIN:
        assert not (report(data, name=name).has_findings or is_binary(document(data, name=name)))
    elif seen is Glance.CONTAINER:
        assert is_binary(document(data, name=name))


def test_a_glance_knows_plain_text_and_pictures(folder):
    plant(folder, {"text": b"one\r\ntwo\n", "picture": PNG, "french": FRENCH.encode()})
    seen = [glance_at(name, 1 << 20) for name in ("text", "picture", "french", "missing")]
    assert seen == [Glance.PLAIN, Glance.CONTAINER, None, None]
