"""A fast path only proves a block clean, counts, or gives the very same bytes."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.document.tally import tally, tally_text
from tests.support import converter, document, files

EDGE_BYTES = bytes.fromhex("00 0A 0D 41 7F 80 8F 90 9F A0 BF C0 C1 C2 DF E0 E1 ED EF F0 F1 F4 F5 FF")


def test_vector_counts_match_the_codec(fast_paths):
    rng = random.Random(1)
    for _ in range(5000):
        block = document(b"x" + bytes(rng.choices(EDGE_BYTES, k=rng.randrange(7))), "utf-8").first_page
        assert tally(block) == tally_text(*block.replaced()), block.data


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
