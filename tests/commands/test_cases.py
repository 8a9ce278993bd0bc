"""Runs cases/*.toml against the installed command. Byte strings there use Python's escapes.

input   the file's bytes; `lead = [bytes, count]` is repeated before them
file    its name; FILE in `args` stands for it, and without FILE it is piped
beside  other files that are there
exit, output, json   the status, exact standard output, and fields of the printed JSON
has, files           findings among those reported, and the files left afterwards
says, never          words that are printed, and words that are not
"""

import json
import shlex
import tomllib
from pathlib import Path

import pytest

from tests.support import mojiscope

CASES = {
    f"{path.stem}/{name}": case
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text("utf-8")).items()
}


def unescape(text):
    return text.encode().decode("unicode_escape").encode("latin-1")


def narrowed(actual, wanted):
    """`actual` without the fields that `wanted` is silent on."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return {key: narrowed(actual.get(key), value) for key, value in wanted.items()}
    if isinstance(wanted, list) and isinstance(actual, list) and len(actual) == len(wanted):
        return list(map(narrowed, actual, wanted, strict=False))
    return actual


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case, folder):
    name, words = case.get("file", "in.txt"), shlex.split(case["args"])
    lead, count = case.get("lead", ("", 0))
    data = unescape(lead) * count + unescape(case.get("input", ""))
    (folder / name).write_bytes(data)
    beside = {path: unescape(content) for path, content in case.get("beside", {}).items()}
    for path, content in beside.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    result = mojiscope(
        *(name if word == "FILE" else word for word in words), input=b"" if "FILE" in words else data
    )

    assert result.returncode == case["exit"]
    files = (
        {name: data} | beside | {name: unescape(content) for name, content in case.get("files", {}).items()}
    )
    assert {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()} == files
    assert b"\x1b" not in result.stderr + (b"" if "output" in case else result.stdout)
    if "output" in case:
        assert result.stdout == unescape(case["output"])
    printed = (result.stdout + result.stderr).decode(errors="replace").lower()
    assert [words for words in case.get("says", ()) if words.lower() not in printed] == []
    assert [words for words in case.get("never", ()) if words.lower() in printed] == []
    if "json" in case:
        assert narrowed(json.loads(result.stdout), case["json"]) == case["json"]
    for finding in case.get("has", ()):
        assert finding in [narrowed(actual, finding) for actual in json.loads(result.stdout)["findings"]]
