"""The inspector, driven through Pilot as a user would drive it."""

import os
import random
import shlex
import subprocess
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events

from mojiscope.tui.model.cells import CACHED_PAGES, PreviewPages
from mojiscope.tui.model.keys import ACTIONS, BINDINGS
from tests.support import COMMAND, SONG, STUDIED

MIXED = "id,name\n1,Zoë\n".encode() + b"2,Ren\xe9e\n" + "3,JosÃ© GarcÃ\xada\n".encode()
AWKWARD = (
    "\x1b[2J[/x]\x9b\u202e語e\u0301\u0301 👩🏽\u200d💻 שלום\tक्षि\r".encode() * 9
    + b"\xc0\x80\xff\0"
    + MIXED * 200
)


def test_song_is_previewed_and_written(inspect):
    async def scenario(user):
        assert "utf-16le (by its BOM)" in user.screen
        await user.press("p")
        assert "63 61 66 C3 A9 0D 0A F0" in user.screen
        assert "22 → 13 bytes" in user.screen
        await user.press("w")
        assert "9 code points" in user.screen
        await user.press("enter")
        assert "Wrote song-utf8.txt" in user.screen

    inspect(SONG, scenario, "song.txt")
    assert Path("song-utf8.txt").read_bytes() == "café\r\n🎵\r\n".encode()
    assert Path("song.txt").read_bytes() == SONG


def test_errors_and_switching_encoding_keep_the_cursor_on_its_byte(inspect):
    async def scenario(user):
        assert "‹E9›tudi‹E9›s par" in user.screen and "2 errors" in user.screen
        await user.press("]")
        assert "offset 5 (0x5)  line 1, column 6" in user.screen
        await user.press("e", *"1252")
        assert "étudiés par" in user.screen
        await user.press("escape")
        assert "2 errors" in user.screen
        await user.press("e", *"ansi", "enter")
        assert "no errors" in user.screen and "offset 5 " in user.screen
        await user.press("u")
        assert "2 errors" in user.screen

    inspect(STUDIED, scenario)


def test_one_cursor_lights_the_whole_character_in_every_pane(inspect):
    async def scenario(user):
        await user.press(*"l" * 8)
        assert " ".join(user.lit()).split() == ["E8", "語", "AA", "9E", "U+8A9E", "語"]

    inspect("1234567語x".encode(), scenario)


def test_each_pane_moves_in_its_own_unit(inspect):
    async def scenario(user):
        seen = []
        for key in ("down", "g", "tab", "down", "down", "tab", "down", "end", "home", "left", "G"):
            await user.press(key)
            seen.append(user.cursor)
        assert seen == [8, 0, 0, 2, 4, 4, 9, 12, 7, 6, 12]

    inspect("ééé\nabcde\n".encode(), scenario)


def test_mouse(inspect):
    async def scenario(user):
        await user.click(12, 4)
        assert user.cursor == 10
        await user.send(events.MouseScrollDown(None, 70, 5, 0, 0, 0, False, False, False))
        assert "line 5," in user.screen
        await user.click(40, 18)
        assert user.cursor == 4000

    inspect(b"1234567\n" * 1000, scenario)


def test_a_loss_stops_the_write_and_goes_to_its_place(inspect):
    async def scenario(user):
        await user.press("t", *"latin1", "enter", "w", "down", "enter")
        assert "U+0141" in user.screen and "line 2, column 2" in user.screen
        assert os.listdir() == ["in.txt"]
        await user.press("x", "space", "enter", "w", "enter")

    inspect("aΩ\nbŁ".encode(), scenario)
    assert Path("in-iso88591.txt").read_bytes() == b"a?\nb?"


def test_it_asks_before_replacing_and_never_writes_the_source(inspect):
    async def scenario(user):
        Path("in-utf8.txt").write_text("old")
        await user.press("w", "enter")
        assert "Replace it?" in user.screen
        await user.press("n", "ctrl+u", *"./in.txt", "enter")
        assert "is the source itself" in user.screen
        assert Path("in-utf8.txt").read_text() == "old"
        await user.press("escape", "w", "enter", "y")

    inspect(b"new", scenario)
    assert Path("in-utf8.txt").read_text() == "new"


def test_a_mixed_file_is_mended_in_a_few_keys_and_the_command_agrees(inspect):
    async def scenario(user):
        assert "Press m" in user.screen
        await user.press("m", "m", "r", "r", "w", "ctrl+y", "enter")
        os.rename("it's-utf8.csv", "by-screen")
        subprocess.run([COMMAND, *shlex.split(user.app.clipboard)[1:]], check=True)

    inspect(MIXED, scenario, "it's.csv")
    expected = "id,name\r\n1,Zoë\r\n2,Renée\r\n3,José García\r\n".encode()
    assert Path("by-screen").read_bytes() == Path("it's-utf8.csv").read_bytes() == expected


def test_findings_list_groups_filters_and_scrolls_beyond_what_it_holds(inspect):
    async def scenario(user):
        await user.press("f")
        assert "truncated:30,000" in user.screen and "mojibake:60,000" in user.screen
        assert user.screen.count("×30,000") == 3
        await user.press("/", *"í", "enter")
        assert user.screen.count("×30,000") == 1
        await user.press("escape", "right", "enter", "down")
        page = user.app.screen.listing.page
        await user.type_ahead(*["pagedown"] * 100, "enter")
        assert f"record {7 + 400 * page}, field 2" in user.screen
        await user.press("f", "o", "end", "up", "enter")
        assert "line 120000, column 6" in user.screen
        await user.press("f", "shift+tab")
        assert "mojibake" not in user.screen.split("Findings")[1]

    inspect(MIXED * 30_000, scenario, "a.csv")


def test_go_to_and_search_keep_what_was_mistyped(inspect):
    async def scenario(user):
        await user.press(":", *"Lx", "enter")
        assert ": Lx" in user.screen and "not a position" in user.screen
        await user.press("backspace", *"90000:3", "enter")
        assert "line 90000, column 3" in user.screen
        await user.press("/", "tab", *"C3 A", "enter")
        assert "/ C3 A" in user.screen and "not hex bytes" in user.screen
        await user.press("9", "enter")
        assert user.cursor == 3 and "Wrapped" in user.screen
        await user.press("/", "shift+tab", *"END", "enter")
        assert "line 100002" in user.screen

    inspect("café\n".encode() + b"some line\n" * 100_000 + b"END", scenario)


def test_compare_adopts_a_reading_and_shows_the_grid(inspect):
    async def scenario(user):
        await user.press("c")
        assert "utf-8 2 ✗tudi✗s par windows-1252 none étudiés par" in user.words
        await user.press("down", "enter", "c", "tab")
        assert "read as windows-1252" in user.screen and "Ã©tudiÃ©s" in user.screen

    inspect(STUDIED, scenario)


def test_scratchpad_explain_and_copy(inspect):
    async def scenario(user):
        await user.press("s", *"41,CE,A9", "enter", "l", "i")
        assert "GREEK CAPITAL LETTER OMEGA" in user.screen
        await user.press("space")
        assert "11001110 10101001" in user.screen
        await user.press("escape", "v", "g", "y", "e")
        assert user.app.clipboard == "A\\u03a9" and "Copied as escapes" in user.screen
        await user.press("d")
        assert " 65 206 169" in user.screen
        await user.press("o", *"in", "enter")
        assert "in.txt  3 bytes" in user.screen

    inspect(b"abc", scenario)


@pytest.mark.parametrize(
    ("data", "keys", "words"),
    [
        (b"", [], "The file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", [], "a PNG image"),
        (SONG, ["e", *"utf-16be", "enter"], "says utf-16le"),
        (b"x" * (2 << 20), [], "one line"),
    ],
    ids=["empty", "binary", "conflict", "one line"],
)
def test_odd_files_say_what_they_are(inspect, data, keys, words):
    async def scenario(user):
        await user.press(*keys)
        assert words in user.screen

    inspect(data, scenario)


def test_every_action_is_in_the_help_and_the_palette(inspect):
    async def scenario(user):
        await user.press("?")
        assert [action.name for action in ACTIONS if action.meaning not in user.screen] == []
        await user.press("escape", "ctrl+p")
        assert user.app.screen.query_one("CommandList").option_count == len(ACTIONS)
        assert [
            action.name for action in ACTIONS if not hasattr(user.app.bench, f"action_{action.name}")
        ] == []
        await user.press("escape")
        await user.press("ctrl+p", *"newline", "enter")
        assert "newlines LF" in user.screen

    inspect(b"a", scenario, size=(120, 100))


def test_without_fork_the_results_are_the_same(inspect, monkeypatch):
    async def scenario(user):
        await user.press("m", "m", "w", "enter")

    monkeypatch.delattr(os, "fork")
    inspect(MIXED, scenario)
    assert "Renée\n3,José García" in Path("in-utf8.txt").read_text("utf-8")


TYPED = [
    *(key for key in BINDINGS if key not in ("q", "ctrl+c", "ctrl+z", "ctrl+p")),
    *"0159Lu+é語% ",
    "backspace",
    *["enter", "escape", "down"] * 5,
]
FILES = [
    AWKWARD,
    SONG,
    b"",
    b"\xef\xbb\xbf",
    random.Random(0).randbytes(9000),
    "日本語\r".encode("iso2022_jp") * 900,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEY_RUNS", 6))))
def test_random_keys_never_break_a_frame(inspect, seed):
    rng = random.Random(seed)
    width, height = rng.choice([(80, 24), (48, 14), (160, 48), (61, 19)])

    async def scenario(user):
        for _ in range(120):
            key, sheet = rng.choice(TYPED), getattr(user.app.screen, "heading", "")
            # A typed path could lead out of the test's folder.
            if (sheet != "Open" or key == "escape") and not (key == "/" and sheet.startswith("Review")):
                await user.press(key)
            if rng.random() < 0.05 and sheet != "Open":
                await user.click(rng.randrange(width), rng.randrange(height - 1))
            lines = user.screen.split("\n")
            assert [cell_len(line) for line in lines] == [width] * height
            assert not set("".join(lines)) & set("\x1b\x9b\u202e\t\r\n\0")
            assert "internal error" not in "".join(lines)

    inspect(
        FILES[seed % len(FILES)], scenario, "\x1b[31m[b]\u202e.csv", (width, height), ascii_only=seed % 5 == 4
    )


@pytest.mark.parametrize(
    ("data", "keys"),
    [(b"\xff" * 300_000, "G p"), (b"\xff" * 300_000, "p"), (b"text\n" * 999 + b"\0" * 1_000_000, "G h m"),
     (b"text\n" * 999 + b"\0" * 300_000 + b"end\n", "G k k k k h m g G")],
    ids=["faults, from the end", "faults, from the start", "a tail of NULs", "a gap of NULs"],
)  # fmt: skip
def test_a_long_stretch_with_no_output_is_not_walked(inspect, monkeypatch, data, keys):
    converted, cells = [], PreviewPages._cells
    monkeypatch.setattr(PreviewPages, "_cells", lambda pages, n: converted.append(n) or cells(pages, n))

    async def scenario(user):
        for key in keys.split():
            converted.clear()
            await user.press(key)
            assert len(converted) <= CACHED_PAGES
        assert "Preview" in user.screen

    inspect(data, scenario)


def test_a_large_folder_is_read_between_keys(inspect, monkeypatch):
    monkeypatch.setattr("mojiscope.tui.screens.open_file._MOST_NAMES", 10)
    monkeypatch.setattr("mojiscope.tui.model.jobs._SLICE", 0)
    for number in range(99):
        Path(f"{number}.txt").write_text(f"file {number}")
        Path(f"{number}.txt.old").touch()

    async def scenario(user):
        await user.press("o")
        while "10 of 199" not in user.screen:
            assert "reading the folder" in user.screen
            await user.settle()
        assert "0.txt.old" in user.screen
        await user.type_ahead(*"98.txt", "enter")
        assert user.app.session.source.name == "98.txt"

    inspect(b"a", scenario)


def test_a_huge_paste_is_refused_whole(inspect):
    async def scenario(user):
        await user.press("s")
        await user.send(events.Paste("x" * 1_000_000))
        assert "Nothing pasted" in user.screen and user.app.session.source.size == 0

    inspect(b"a", scenario)
