"""Shorthands and input strategies that the tests share."""

import codecs
import json
import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.decoders import decoder_for
from mojiscope.charsets.table import CHARSETS
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.run import run
from mojiscope.conversion.settings import Settings
from mojiscope.diagnose.preparation import converter_for, plan_mend
from mojiscope.diagnose.report import Report
from mojiscope.document.pages import Document
from mojiscope.document.seams import PAGE
from mojiscope.document.source import Source
from mojiscope.history.misreaders import misreader_for
from mojiscope.rules.model import Severity

ROOT = Path(__file__).parent.parent
COMMAND = str(Path(sys.executable).with_name("mojiscope"))
SONG = "\ufeffcafé\r\n🎵\r\n".encode("utf-16-le")
STUDIED = bytes.fromhex("E9 74 75 64 69 E9 73 20 70 61 72")

# One or two of each family.
FAMILIES = ["utf-8", "utf-16le", "utf-16be", "utf-32le", "windows-1252", "ibm037", "windows-31j", "euc-jp",
            "gb18030", "big5-hkscs", "euc-kr", "shift_jis-2004", "iso-2022-jp", "iso-2022-kr"]  # fmt: skip


def document(data, encoding=None, name="test"):
    return Document(Source(name, data), resolve(encoding) if encoding else None)


def report(data, encoding=None, level=Severity.WARNING, name="test"):
    return Report(document(data.encode() if isinstance(data, str) else data, encoding, name), level)


def told(verdict):
    """Its sentence, and the options that it stands for."""
    return " ".join([verdict.sentence, *(each.option for each in (*verdict.plan, verdict.further) if each)])


def found(data, encoding=None, level=Severity.WARNING):
    return [
        (e.finding.code, e.finding.offset, e.finding.length) for e in report(data, encoding, level).entries()
    ]


def converter(data, source=None, target="utf-8", **settings):
    """It goes ahead despite objections unless told otherwise, since random bytes draw them."""
    settings.setdefault("insist", True)
    if "fallback" in settings:
        settings["fallback"] = settings["fallback"] and resolve(settings["fallback"]).charset
    plan = Plan(
        None if target == "same" else resolve(target), fixes=frozenset(settings.pop("fixes", ())), **settings
    )
    return converter_for(document(data, source), plan)


def convert(data, source=None, target="utf-8", **settings):
    """The output, or None if refused, and the outcome."""
    blocks = []
    outcome = run(converter(data, source, target, **settings), blocks.append)
    return None if outcome.is_refused else b"".join(blocks), outcome


def mend(data, name="test", **settings):
    """The output, or None if unsure or refused, and the verdict."""
    verdict, mender = plan_mend(Source(name, data), Settings(None, Plan(**settings)))
    if verdict.doubt and not settings.get("insist"):
        return None, verdict
    blocks = []
    return None if run(mender, blocks.append).is_refused else b"".join(blocks), verdict


def mojiscope(*words, **options):
    options.setdefault("input", None if "stdin" in options else b"")
    result = subprocess.run([COMMAND, *map(str, words)], capture_output=True, timeout=60, **options)
    assert b"Traceback" not in result.stderr
    assert b"internal error" not in result.stderr
    return result


def json_of(*words, **options):
    return json.loads(mojiscope(*words, "--json", **options).stdout)


_WORDS = [*"a0,\n\réΩ語か한🎵\0\ufeff\ufffd\u200b\u202e\xa0¥", "ok ", "\r\n", "e\u0301", "か゚", "Ê̄", "Ã©"]
_BROKEN = [
    bytes.fromhex(digits)
    for family in (
        "c080 eda0bd edb880 f4908080 e282 f09f8e",
        "00d8 d800 dcdc",
        "8130 a4d4",
        "1b2442 1b2842 1b 1b242943 0e 0f",
    )
    for digits in family.split()
]


def spelled(text, name):
    try:
        return decoder_for(CHARSETS[name]).encode(text)
    except UnicodeEncodeError:
        return b""


@st.composite
def files(draw, name, broken=True):
    """Awkward bytes that straddle a seam, with or without anything easy to cut at."""
    piece = st.sampled_from(_WORDS).map(lambda word: spelled(word, name))
    if broken:
        piece |= st.sampled_from(_BROKEN) | st.binary(min_size=1, max_size=3)
    cluster = st.lists(piece, max_size=12).map(b"".join)
    filler = spelled(
        draw(st.sampled_from(["x", "x y", "line\r\n", "語" * 2000, "한" * 2000, "é"])), name
    ) or spelled("x", name)
    data = spelled("x", name) + draw(cluster)
    for page in range(1, draw(st.integers(1, 4))):
        goal = page * PAGE + draw(st.integers(-24, 24))
        data += filler * max((goal - len(data)) // len(filler), 0)
        data += spelled("x", name) * max((goal - len(data)) // len(spelled("x", name)), 0) + draw(
            cluster
        ) * draw(st.integers(1, 3))
    return data + filler * draw(st.sampled_from([0, 2 * PAGE // len(filler)]))


def any_file(names=FAMILIES, broken=True):
    return st.sampled_from(names).flatmap(lambda name: st.tuples(files(name, broken), st.just(name)))


def damage(text, chain):
    """What `text` becomes when its UTF-8 is read as each misreading in turn."""
    for misreading in chain:
        text = codecs.charmap_decode(
            text.encode(), "strict", misreader_for(resolve(misreading).charset).table
        )[0]
    return text
