"""The docs' `console` and `pycon` examples are run among the sample files. In output, ... stands for anything."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from mojiscope.rules.catalogue import CODES
from mojiscope.tui.model.keys import BINDINGS
from tests.support import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = [
    block for page in PAGES for block in re.findall(r"(?s)```console\n(.*?)```", page.read_text("utf-8"))
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda block: block.splitlines()[0])
def test_example(example, folder):
    shutil.copytree(ROOT / "docs" / "samples", folder, dirs_exist_ok=True)
    environment = {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONUTF8": "1"}
    for step in re.split(r"(?m)^\$ ", example)[1:]:
        command, expected = step.split("\n", 1)
        result = subprocess.run(
            command, shell=True, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        printed = re.sub(" +\n", "\n", result.stdout.decode())
        assert re.fullmatch(
            ".*".join(map(re.escape, re.split(r"\.\.\.\n?", expected))), printed, re.DOTALL
        ), printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text("utf-8")], ids=lambda page: page.name
)
def test_python_examples(page, folder):
    shutil.copytree(ROOT / "docs" / "samples", folder, dirs_exist_ok=True)
    examples = "\n".join(re.findall(r"(?s)```pycon\n(.*?)```", page.read_text("utf-8")))
    test = doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert tried
    assert not failed


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_every_code_and_key_is_documented():
    findings, keys = ((ROOT / "docs" / name).read_text("utf-8") for name in ("findings.md", "keys.md"))
    assert [code for code in CODES if f"| `{code}` |" not in findings] == []
    assert [key for key in BINDINGS if len(key) == 1 and f"`{key}`" not in keys] == []
