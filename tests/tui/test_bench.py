"""The jobs of the repair bench, done by keys."""

import os
import random
import shlex
import subprocess
from pathlib import Path

import pytest

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.settings import Settings
from mojiscope.diff.own_reading import own_reading
from mojiscope.document.source import Source
from mojiscope.tui.diff_app import DiffApp
from mojiscope.tui.model.state import State
from tests.commands.test_cases import CASES, unescape
from tests.driver import drive
from tests.support import COMMAND, ROOT, damage

GARBLED = damage("André et Hélène étaient déjà là\n", ["cp1252"]).encode()
MEANT = "the customer sees Ã© instead\n".encode()


def written(name="in-utf8.txt", encoding="utf-8"):
    return Path(name).read_bytes().decode(encoding)


def test_leaving_alone_one_place_that_was_meant(inspect):
    async def scenario(user):
        await user.press("m", "/", *"sees", "enter", "]")
        assert "- leave" in user.screen
        await user.press("-")
        assert "is left alone" in user.screen and user.screen.count("sees Ã© instead") == 2
        await user.press("w")
        assert "Decided 2:19 Ã© is left alone" in user.words
        await user.press("enter")

    inspect(GARBLED + MEANT, scenario, size=(120, 30))
    assert written() == "André et Hélène étaient déjà là\nthe customer sees Ã© instead\n"


def test_a_place_can_be_left_before_the_plan_is_taken_and_taken_back(inspect):
    async def scenario(user):
        await user.press("G", "[", "-", "w", "ctrl+y", "escape")
        assert "--leave" not in user.app.clipboard
        await user.press("m", "w", "ctrl+y", "escape")
        assert "--leave" in user.app.clipboard
        await user.press("-", "w", "ctrl+y", "escape")
        assert "--leave" not in user.app.clipboard
        await user.press("u", "w", "enter")

    inspect(GARBLED + MEANT, scenario)
    assert written().endswith("là\nthe customer sees Ã© instead\n")


@pytest.mark.parametrize("typed", ["", "ö", "U+00F6", "\\xC3\\xB6"])
def test_typing_the_letter_that_a_limit_cut_off(inspect, typed):
    async def scenario(user):
        await user.press("]", "=")
        assert "as in Malmö elsewhere in the file" in user.screen
        await user.type_ahead(*typed, "enter", "w", "enter")

    inspect("Åsa,Malmö,\nBjörn,Malm".encode() + b"\xc3,\n", scenario)
    assert written() == "Åsa,Malmö,\nBjörn,Malmö,\n"


def test_the_audit_holds_each_distinct_change_once_and_visits_its_places(inspect):
    async def scenario(user):
        await user.press("m", "a")
        assert "3,501 changes; 4 distinct" in user.screen
        rows = [line.split()[:4] for line in user.screen.splitlines() if " → " in line and "×" in line]
        assert rows == [
            ["Ã¼", "→", "ü", "×1"],
            ["Ã¨", "→", "è", "×500"],
            ["Ã␣", "→", "à", "×1,000"],
            ["Ã©", "→", "é", "×2,000"],
        ]
        await user.press("/", *"grave", "enter")
        assert "2 of 4 distinct" in user.screen
        await user.press("enter", "down", "down")
        assert user.cursor == 2 * len(GARBLED) + GARBLED.index("Ã¨".encode())
        await user.press("-", "escape", "down", "-", "w", "enter")

    inspect(GARBLED * 500 + "fÃ¼r\n".encode(), scenario)
    lines = written().splitlines()
    assert lines[1:3] == [
        "André et Hélène étaient déjÃ\xa0 lÃ\xa0",
        "André et HélÃ¨ne étaient déjÃ\xa0 lÃ\xa0",
    ]


def test_exporting_with_substitutes(inspect):
    async def scenario(user):
        await user.press("t", *"latin1", "enter")
        assert "3 losses" in user.screen.splitlines()[0] and "no errors" not in user.screen
        assert "windows-1250" in user.screen
        await user.press("]")
        assert user.cursor == 5
        await user.press("=", "enter")
        assert "1 loss" in user.screen.splitlines()[0]
        await user.press("]")
        assert "CARON" in user.screen
        await user.press("a", "=", "š", "enter")
        assert "lacks that too" in user.screen
        await user.press("backspace", *"rz", "enter", "w", "enter")

    inspect("Zoë,Łukasz,Łosos,Dvořák\n".encode(), scenario)
    assert written("in-iso88591.txt", "latin-1") == "Zoë,Lukasz,Losos,Dvorzák\n"


def test_no_proposal_is_written_until_it_is_accepted(inspect):
    async def scenario(user):
        await user.press("t", *"ascii", "enter", "a", "w", "enter")
        assert os.listdir() == ["in.txt"]
        await user.press("a", "s", "w", "enter")

    inspect("Łódź\n".encode(), scenario)
    assert written("in-usascii.txt") == "Lodz\n"


def test_a_line_gets_its_own_encoding(inspect):
    async def scenario(user):
        await user.press(":", *"L2", "enter", "E", *"cp850", "enter", "w", "enter")

    inspect("été\n".encode() + "Knöpfe à\r\n".encode("cp850") + "été\n".encode(), scenario)
    assert written() == "été\nKnöpfe à\r\nété\n"


def test_a_reload_of_a_changed_file_drops_the_decisions_about_places(inspect):
    async def scenario(user):
        await user.press("=", "x", "enter")
        Path("in.txt").write_text("other text")
        await user.press("R")
        assert "dropped" in user.screen
        await user.press("u", "w", "enter")

    inspect(b"abc", scenario)
    assert written() == "other text"


SURE = {
    name: case
    for name, case in CASES.items()
    if name.startswith("mend/") and case["args"] == "mend FILE" and case["exit"] == 0 and "output" in case
}


@pytest.mark.parametrize("case", SURE.values(), ids=SURE)
def test_m_w_enter_writes_what_mend_writes(inspect, case):
    lead, count = case.get("lead", ("", 0))
    name = case.get("file", "in.txt")
    inspect(
        unescape(lead) * count + unescape(case["input"]),
        lambda user: user.type_ahead("m", "w", "enter"),
        name,
    )
    [copy] = (path for path in Path().iterdir() if path.name != name)
    assert copy.read_bytes() == unescape(case["output"])


def test_the_readme_sample_comes_out_wholly_right(inspect):
    sample = (ROOT / "docs" / "samples" / "orders.csv").read_bytes()
    inspect(sample, lambda user: user.type_ahead("]", "m", "w", "enter"))
    assert "Renée Lefèvre,Liège,keep at 4°C" in written() and "José García,Málaga" in written()


STEPS = [
    ["]"], ["]", "]", "]"], ["["], ["G", "["], ["m"], ["-"], ["-"], ["=", "enter"], ["=", "Ω", "enter"],
    ["=", "tab", "x", "enter"], ["v", "l", "l", "l", "-"], ["v", "j", "=", "'", "enter"], ["E", *"cp850", "enter"],
    ["a", "down", "-"], ["a", "down", "down", "=", "$", "enter"], ["a", "G", "enter", "down", "-"], ["r"], ["u"],
    ["t", *"latin1", "enter", "a", "s"],
]  # fmt: skip
SAMPLE = (
    GARBLED
    + "Déjà vu à côté\r\n".encode("cp1252")
    + "Łódź\u200b\n".encode()
    + b"filler\n" * 570
    + GARBLED * 3
)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_RUNS", 6))))
def test_preview_file_and_command_agree_under_random_decisions(inspect, seed):
    rng = random.Random(seed)

    async def close_all(user):
        while user.app.screen is not user.app.bench:
            await user.press("escape")

    async def scenario(user):
        for keys in [["m", "]"], *rng.choices(STEPS, k=8)]:
            await user.type_ahead(*keys)
            await close_all(user)
        await user.press("w")
        while not (outcome := user.app.session.dry_run.outcome) or outcome.is_refused:
            await user.press("escape", "u", "w")
            if not user.app.session.state.history:
                await user.press("escape", "m", "w")
        await user.press("ctrl+u", *"out", "ctrl+y", "enter")
        pages = user.app.session.dry_run.preview
        return user.app.clipboard, b"".join(
            cell.data for n in range(pages.document.page_count) for cell in pages.cells(n)
        )

    command, previewed = inspect(SAMPLE, scenario)
    assert Path("out").read_bytes() == previewed and Path("in.txt").read_bytes() == SAMPLE
    os.unlink("out")
    subprocess.run(["bash", "-c", command.replace("mojiscope", shlex.quote(COMMAND), 1)], check=True)
    assert Path("out").read_bytes() == previewed


def test_two_files_are_summed_up_and_stepped_through():
    async def scenario(user):
        assert (
            "encoding utf-8 / utf-16le; BOM only in B; line ends LF / CRLF ×2; characters 1 place"
            in user.words
        )
        await user.press("down")
        assert "B A0 00  U+00A0 NO-BREAK SPACE" in user.screen and "A 20  U+0020 SPACE" in user.screen
        await user.press("o", "i")
        assert "Step by step" in user.screen and "NO-BREAK SPACE" in user.screen

    contents = b"one\ntwo words\n", "\ufeffone\r\ntwo\xa0words\r\n".encode("utf-16-le")
    drive(DiffApp([own_reading(Source("f", data), None) for data in contents]), scenario)


def test_one_place_is_excepted_from_all_that_were_left(inspect):
    inspect(GARBLED, lambda user: user.type_ahead("m", "a", "G", "-", "escape", "-", "w", "enter"))
    assert written() == "André et HÃ©lène Ã©taient dÃ©jà là\n"


def test_decisions_are_not_lost_on_one_key(inspect):
    async def scenario(user):
        await user.press("=", "x", "enter", "q")
        assert "1 decision not written yet" in user.screen
        await user.press("o")
        assert user.app.screen is user.app.bench
        await user.press("w", "enter", "o")
        assert "Path" in user.screen

    inspect(b"abc", scenario)


def test_m_waits_for_the_scan_of_a_large_file(inspect, monkeypatch):
    async def scenario(user):
        await user.type_ahead("R", "m")
        await user.press("w", "enter")

    monkeypatch.setattr("mojiscope.tui.model.session._SMALL", 0)
    inspect(GARBLED, scenario)
    assert written() == "André et Hélène étaient déjà là\n"


def test_a_cut_shift_jis_character_is_completed(inspect):
    data = "日本\n表示\n日".encode("sjis") + b"\x96\n"
    state = State(Settings(resolve("sjis")))
    inspect(data, lambda user: user.type_ahead("]", "=", "enter", "w", "enter"), state=state)
    assert written() == "日本\n表示\n日本\n"
