"""The corrected tables: every sequence and code point, the known differences, and the advice on supersets."""

import re
import subprocess
import sys
import weakref
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.decoders.base import MARKS
from mojiscope.charsets.decoders.tables import table_for
from mojiscope.charsets.encoder import Encoder, read_back
from mojiscope.charsets.table import CHARSETS, Family, supersets
from mojiscope.diagnose.candidates import suggest
from mojiscope.document.source import Source
from mojiscope.rules import widening
from mojiscope.rules.catalogue import FAULTS
from mojiscope.rules.facts import Facts
from mojiscope.rules.model import Remedy, Severity
from mojiscope.scan.examine import Examiner, describe
from tests.support import convert, document, found, mend, report, told

SCALARS = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
BMP = SCALARS[: 0x10000 - 0x800]
EAST_ASIAN = [name for name, c in CHARSETS.items() if c.family in (Family.MULTI_BYTE, Family.ISO2022)]
SINGLE_BYTE = [name for name, charset in CHARSETS.items() if charset.is_single_byte]


def decoder(name):
    return decoder_for(CHARSETS[name])


def candidates(name):
    """Every sequence that could be a character, but for GB18030's four bytes."""
    if CHARSETS[name].family is Family.ISO2022:
        shifts = [b"\x0e"] if name.endswith("kr") else [b"\x1b$B", b"\x1b$(D"][: 1 + name.endswith("ext")]
        pairs = list(map(bytes, product(range(0x21, 0x7F), repeat=2)))
        return [shift + pair + decoder(name).reset for shift in shifts for pair in pairs]
    pairs = list(map(bytes, product(range(0x81, 0xFF), range(0x31, 0xFF))))
    triples = [
        b"\x8f" + pair for pair in pairs if min(pair) > 0xA0 and CHARSETS[name].codec.startswith("euc_j")
    ]
    return [*(bytes([byte]) for byte in range(0x20, 0x100)), *pairs, *triples]


def read_each(name, sequences):
    return dict(zip(sequences, decoder(name).decode(b"\n".join(sequences)).split("\n"), strict=True))


@cache
def readings(name):
    return {
        data: text for data, text in read_each(name, candidates(name)).items() if not re.search(MARKS, text)
    }


@pytest.mark.parametrize("charset", CHARSETS.values(), ids=CHARSETS)
def test_every_code_point_reads_back_or_is_reported(charset):
    decoder = decoder_for(charset)
    tried = SCALARS
    if charset.is_single_byte:
        tried = re.sub(MARKS, "", decoder.table)
    elif charset.codec == "gb18030":
        # Finding a loss takes a call for each character, and only the BMP has any.
        tried, beyond = BMP, SCALARS[len(BMP) :]
        assert decoder.decode(decoder.encode(beyond)) == beyond
    elif not charset.is_utf:
        # A separator shows which code points left no bytes, without a call for each.
        table = table_for(charset)
        parts = "\n".join(SCALARS[11:]).encode(table.base, "ignore").split(decoder.encode("\n"))
        in_base = (
            "".join(c for c, part in zip(SCALARS[11:], parts, strict=True) if part)
            if not charset.is_unicode
            else BMP
        )
        tried = SCALARS[:11] + in_base + "".join(table.reads.values())
    text = " ".join(tried + "\U0010ffff")
    data, lost = Encoder(charset, "skip").encode(text)
    assert decoder.decode(data) == text.translate(dict.fromkeys(map(ord, lost)))
    # The base codecs of these write thousands of characters that we refuse to.
    share = {"euc-kr": 0.6, "cp51932": 0.5, "cp50221": 0.5}.get(charset.name, 0.01)
    assert len(lost) < len(tried) * share + 2


@pytest.mark.parametrize("name", EAST_ASIAN)
@pytest.mark.parametrize("separator", [b"\n", b" " * 32 + b"\n"], ids=["dense", "sparse"])
def test_bulk_reading_is_that_of_each_sequence_alone(name, separator):
    data = separator.join(candidates(name))
    assert decoder(name).decode(data) == "".join(text for _, _, text in decoder(name).units(data, ""))


@pytest.mark.parametrize(
    "name",
    ["windows-31j", "cp51932", "euc-jp-ms", "euc-kr", "gb18030-whatwg", "big5", "big5-whatwg", "cp50221"],
)
@given(st.data())
def test_corrections_hold_beside_any_other_bytes(name, draws):
    corrected = st.sampled_from(sorted(table_for(CHARSETS[name]).reads))
    awkward = st.sampled_from(
        [b"\xa2", b"\xa2\x41", b"\x8f\xa2\xb7", b"\xa4\xa1", b"\x81\x30", b"\x1b(I", b"\r\n"]
    )
    data = b"".join(draws.draw(st.lists(corrected | awkward | st.binary(max_size=2), max_size=12)))
    # Sparse faults and dense ones take different ways.
    data = draws.draw(st.sampled_from([b"", b"padding " * 200])) + data
    marked = decoder(name).decode(data)
    assert marked == "".join(text for _, _, text in decoder(name).units(data, marked))
    assert decoder(name).decode(data, "replace") == re.sub(MARKS, "\ufffd", marked)


@pytest.mark.parametrize("name", [name for name in EAST_ASIAN if name not in ("cp51932", "euc-jis-2004")])
def test_whatever_is_read_can_be_written(name):
    """But for JIS X 0212 in the two that only read it."""
    text = " ".join(readings(name).values())
    assert decoder(name).decode(decoder(name).encode(text)) == text


@pytest.mark.parametrize(
    "name", [name for name in SINGLE_BYTE if name not in ("x-mac-arabic", "x-mac-farsi")]
)
def test_no_two_bytes_are_one_character(name):
    """Apple's Arabic pages have punctuation once for each direction of writing."""
    defined = bytes(byte for byte in range(256) if decoder(name).decode(bytes([byte]), "ignore"))
    assert decoder(name).encode(decoder(name).decode(defined)) == defined


@pytest.mark.parametrize("name", [name for name in EAST_ASIAN if name != "shift_jis-2004"])
def test_no_longer_sequence_passes_for_ascii(name):
    assert not [data for data, text in readings(name).items() if text.isascii() and len(data) > 1]


@pytest.mark.parametrize(
    ("name", "digits", "text"),
    [
        *((name, "C755 C6A1 C840 A3C0", "の①Л␀") for name in ("big5", "cp950", "big5-hkscs", "big5-whatwg")),
        ("big5", "A145 A1FE A241 A3E1 F9D6 F9FE", "‧／∕€碁￭"),
        ("cp950", "F9FE C969 C6D7", "▓仝隶"),
        ("big5-hkscs", "877A 87DF 8862", "㡵鿋Ê\u0304"),
        ("big5-whatwg", "A1FE A241 877A 8862 A27E F9FE", "／∕㡵Ê\u0304╭￭"),
        ("windows-31j", "FBFC FA40 8754 81CA", "髙ⅰⅠ￢"),
        ("euc-jp", "7E 8FA2B7 A1C1", "~～〜"),
        ("cp51932", "FCE2 F9F5 ADA1 A1C1 ADE2 8EB1", "髙﨑①～№ｱ"),
        ("euc-jp-ms", "8FF4FB ADA1 A1C1 F5A1 8FFEFE", "髙①～\ue000\ue757"),
        ("cp50221", "61 1B2442 2422 2D21 7C62 2141 1B2849 31 1B2442 2D21 1B2842 62", "aあ①髙～ｱ①b"),
        ("iso-2022-jp-ext", "1B242844 2237 1B2842 7E", "～~"),
        ("gbk", "80 35 8180 80", "€5亐€"),
        ("gb18030", "A8BC A6D9 FE59 8135F437 A3A0 A2E3", "ḿ︐龴\ue7c7\ue5e5€"),
        ("euc-kr", "A4D4 A4A8 A4C7 A4B1", "\u3164ㄸㅗㅁ"),
        ("windows-1255", "CA", "\u05ba"),
        ("koi8-u-whatwg", "AE BE 93", "ўЎ⌠"),
        ("koi8-ru", "AE 93", "ў“"),
        ("cp856", "EE FA", "‾•"),
        ("ibm273", "BC", "¯"),
        ("ibm277", "15 25", "\x85\n"),
        ("ibm1047", "15 25", "\x85\n"),
        ("ibm1047-swaplfnl", "15 25", "\n\x85"),
        ("cp875", "3F", "\x1a"),
    ],
)
def test_read_and_written(name, digits, text):
    assert convert(bytes.fromhex(digits), name)[0].decode() == text
    assert convert(text.encode(), target=name)[0] == bytes.fromhex(digits)


@pytest.mark.parametrize(
    ("name", "digits", "text"),
    [
        ("cp51932", "8FB0A1 8FA2B7", "丂～"),
        ("cp50221", "1B2440 2D21", "①"),
        ("gb18030", "84318236", "︐"),
        ("gb18030-whatwg", "80 A3A0", "€\u3000"),
        ("big5-whatwg", "8E69", "箸"),
        ("windows-31j", "EEE0", "髙"),
    ],
)
def test_only_read(name, digits, text):
    data = bytes.fromhex(digits)
    assert convert(data, name)[0].decode() == text
    assert convert(text.encode(), target=name)[0] != data
    assert convert(data, name, "same")[0] == data


@pytest.mark.parametrize(
    ("name", "digits", "faults"),
    [
        ("cp875", "C1 FC", [("undefined", 1, 1)]),
        ("windows-1252", "81", [("undefined", 0, 1)]),
        ("windows-31j", "82A0 A0 FF", [("undefined", 2, 1), ("undefined", 3, 1)]),
        ("gb18030", "80 20", [("undefined", 0, 1)]),
        ("euc-jp", "FCE2 B6B6", [("undefined", 0, 2)]),
        ("ucs-2le", "6100 3CD8 B5DF 6100", [("unpaired-surrogate", 2, 2), ("unpaired-surrogate", 4, 2)]),
    ],
)
def test_undefined_bytes_stay_errors(name, digits, faults):
    assert found(bytes.fromhex(digits), name, Severity.ERROR) == faults


def test_an_undefined_pair_does_not_garble_what_follows():
    assert (
        convert(b"\xfc\xe2" + "橋さん".encode("euc-jp"), "euc-jp", invalid="replace")[0].decode()
        == "\ufffd橋さん"
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [("🎵", "ucs-2le"), ("🎵", "ucs-2be"), ("丂", "cp51932"), ("丂", "cp50221"), ("\uf8f0", "cp932")],
)
def test_unmappable(text, name):
    output, outcome = convert(f"a{text}".encode(), target=name)
    assert (output, [loss.kind for loss in outcome.losses]) == (None, ["unmappable"])


def test_ucs2_has_a_bom_like_utf16():
    assert convert(b"a", target="ucs-2le", bom="add")[0] == b"\xff\xfea\0"
    assert convert(b"\xff\xfea\0", "ucs-2le")[0] == b"a"


def test_pairs_are_sought_only_in_the_text():
    read_back.cache_clear()
    _, lost = Encoder(CHARSETS["euc-jis-2004"], "skip").encode(BMP + "か\u309a")
    assert lost["\u309a"] == 1
    assert read_back.cache_info().misses < 2 * len(BMP)


def test_pythons_own_codecs_are_left_alone():
    script = (
        "from mojiscope.charsets.table import CHARSETS\n"
        "from mojiscope.charsets.decoders import decoder_for\n"
        "for charset in CHARSETS.values(): decoder_for(charset).decode('a'.encode(charset.codec))\n"
        "print(b'\\xc7U'.decode('cp950').encode().hex(), '\\u9ad9'.encode('cp932').hex())"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert output.split() == ["ソ".encode().hex().encode(), b"eee0"]


# Supersets


@pytest.mark.parametrize(
    ("name", "wider"), [(name, wider.name) for name in EAST_ASIAN for wider in supersets(CHARSETS[name])]
)
def test_every_character_that_a_superset_changes_is_noticed(name, wider):
    theirs = read_each(wider, list(readings(name)))
    changed = {data: text for data, text in readings(name).items() if theirs[data] != text}
    for data in changed:
        assert not widening.reads_the_same(document(data, name), CHARSETS[wider])
    rest = b"\n".join(data for data, text in readings(name).items() if not set(text) & set(changed.values()))
    assert widening.reads_the_same(document(rest, name), CHARSETS[wider])


def remedy(data, name):
    examiner = Examiner(Facts(document(data, name)), FAULTS)
    return describe(next(examiner.findings(examiner.document.first_page)), examiner.facts).remedy


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        (b"\xfc\xe2\xb6\xb6", "euc-jp", Remedy("source", "cp51932")),
        (b"\x87\x40", "shift_jis", Remedy("source", "windows-31j")),
        (b"\x80 5", "gb2312", Remedy("source", "gbk")),
        (b"\x88\x62", "big5", Remedy("source", "big5-whatwg")),
        (b"\x1b$B-!\x1b(B", "iso-2022-jp", Remedy("source", "cp50221")),
        (b"\x1b(I1\x1b$B!A\x1b(B", "iso-2022-jp", Remedy("source", "iso-2022-jp-ext")),
        (b"\x1b$B-!!A\x1b(B", "iso-2022-jp", None),
        ("a🎵".encode("utf-16-le"), "ucs-2le", Remedy("source", "utf-16le")),
    ],
)
def test_the_superset_that_is_advised(data, name, expected):
    assert remedy(data, name) == expected


@pytest.mark.parametrize(
    ("name", "wider", "stray"), [("shift_jis", "windows-31j", "①"), ("euc-jp", "cp51932", "髙")]
)
def test_a_superset_that_would_change_other_text_reads_only_the_faults(name, wider, stray):
    rest = "橋さん\n" * 100_000 + "1〜2"
    data = decoder(wider).encode(stray * 3) + decoder(name).encode(rest)
    assert remedy(data, name) == Remedy("fallback", wider)
    assert convert(data, name, fallback=wider)[0].decode() == stray * 3 + rest


@pytest.mark.parametrize(
    ("target", "lost", "rest", "expected"),
    [
        ("shift_jis", "①", "日本", "windows-31j"),
        ("shift_jis", "①", "1〜2", None),
        ("shift_jis", "🎵", "", None),
        ("euc-jp", "髙", "橋", "cp51932"),
        ("euc-jp", "髙", "丂", "euc-jp-ms"),
        ("iso-8859-1", "€", "é", "windows-1252"),
        ("iso-8859-1", "€", "\x85", None),
        ("gb2312", "們", "―", None),
        ("ucs-2le", "🎵", "a", "utf-16le"),
    ],
)
def test_a_wider_target_writes_the_rest_the_same_way(target, lost, rest, expected):
    assert widening.wider_target(CHARSETS[target], lost, [lost, rest]) == CHARSETS.get(expected)


@pytest.mark.parametrize(
    "text", ["髙橋さん", "山﨑さんと髙橋さんは、①の会議に出席します。\n", "德永,東京都千代田区,営業部\n" * 9]
)
def test_the_ibm_rows_are_not_detected_as_jis_x_0213(text):
    first = suggest(Source("test", decoder("cp51932").encode(text))).candidates[0]
    assert first.charset.name == "cp51932"


@pytest.mark.parametrize("name", ["shift_jis", "euc-jp", "gb18030"])
@pytest.mark.parametrize("line_end", ["\n", "。"])
@pytest.mark.parametrize("lead", range(3))
def test_size_does_not_change_the_reading(name, line_end, lead):
    words = (
        "我们的公司在北京市朝阳区" if name == "gb18030" else "山田太郎さんは東京都千代田区の営業部にいます"
    )
    text = "x" * lead + (words + line_end) * 3000
    first = suggest(Source("test", text.encode(name))).candidates[0]
    assert decoder_for(first.charset).decode(text.encode(name)) == text


def test_a_close_superset_comes_before_another_language():
    assert "cp51932" in told(report(b"\xfc\xe2" + "橋さん、10〜20です\n".encode("euc-jp"), "euc-jp").verdict)


def test_stray_text_with_no_space_is_sampled_whole():
    stray = "안녕하세요반갑습니다" * 500
    assert mend("été à côté\n".encode() + stray.encode("cp949"))[0].decode() == "été à côté\n" + stray


def test_the_pattern_for_a_block_of_noise_is_not_kept():
    noise = "".join(map(chr, range(0x4E00, 0x9000)))
    pattern = Encoder(CHARSETS["us-ascii"], "xml").lossy_pattern(noise)
    assert pattern.findall(f"a{noise}") == list(noise)
    kept = weakref.ref(pattern)
    del pattern
    assert kept() is None
