import gzip

import pytest

from mojiscope.tree.walk import Walk
from mojiscope.tui.folder_app import FolderApp
from mojiscope.tui.model.folder import Request
from tests.driver import drive
from tests.prose import FRENCH, MENDED_TREE, TREE, contents, plant


@pytest.fixture
def browse(folder):
    def run(scenario, files=TREE, size=(80, 24), paths=("tree",)):
        plant(folder / "tree", files)
        return drive(FolderApp(Request(paths, Walk(), lambda source: None)), scenario, size)

    return run


def names(user):
    return [entry.found.below for entry in user.app.folder.shown]


def test_the_table_tells_of_each_text_file(browse):
    async def scenario(user):
        assert "6 files 4 to mend 1 unsure 1 binary left out" in user.words
        assert "b/russian.txt 82 B koi8-r not UTF-8 sure Вчера вечером" in user.words
        assert "utf-8 mojibake sure Le garçon a déjà" in user.words

    browse(scenario, size=(120, 24))


def test_it_sorts_and_filters(browse):
    async def scenario(user):
        await user.press("s", "S")
        assert names(user)[:: len(names(user)) - 1] == ["wide.txt", "unsure.txt"]
        await user.type_ahead("/", *"a/ !mojibake", "enter")
        assert names(user) == ["a/french.txt"]
        await user.press("a", "escape")
        assert (len(names(user)), "1 ticked" in user.screen) == (6, True)
        await user.type_ahead("/", *"nothing", "enter", "enter", "space")
        assert "No file matches" in user.screen

    browse(scenario)


def test_one_review_writes_the_ticked_files_and_no_unsure_one(browse, folder):
    async def scenario(user):
        await user.press("w")
        assert "No file is ticked" in user.screen
        await user.press("a", "w")
        assert "4 to mend 1 to copy as they are 1 unsure, not written" in user.words
        assert not (folder / "tree-mended").exists()
        await user.press("enter")
        assert "4 mended 1 copied 1 unsure, not written" in user.words
        await user.press("escape")
        assert "1 ticked" in user.screen

    browse(scenario)
    assert (contents(folder / "tree-mended"), contents(folder / "tree")) == (MENDED_TREE, TREE)


def test_decisions_are_kept_and_written(browse, folder):
    async def scenario(user):
        await user.type_ahead("/", *"unsure", "enter", "enter", "=", "ctrl+u", "x", "enter", "escape")
        assert "x unsure.txt" in user.screen and "yours" in user.screen
        await user.press("escape", "q")
        assert "Decisions in 1 file are not written yet" in user.screen
        await user.press("enter", "u", "escape")
        assert "yours" not in user.screen
        await user.type_ahead("enter", "=", "ctrl+u", "y", "enter", "q", "w", "enter")
        assert "As you set it" in user.screen

    browse(scenario)
    assert contents(folder / "tree-mended") == {"unsure.txt": b"y\n"}


@pytest.mark.parametrize(
    ("name", "complaint"), [("tree", "would replace a source"), ("old", "already exists")]
)
def test_nothing_is_written_over(browse, folder, name, complaint):
    async def scenario(user):
        await user.type_ahead("space", "w", "ctrl+u", *name, "enter")
        assert complaint in user.words

    plant(folder, {"old/a/french.txt": b"mine"})
    browse(scenario)
    assert (contents(folder / "tree"), contents(folder / "old")) == (TREE, {"a/french.txt": b"mine"})


def test_a_row_shows_the_reading_that_was_chosen(browse):
    async def scenario(user):
        await user.type_ahead("enter", "e", *"iso-8859-5", "enter", "escape")
        assert "iso-8859-5" in user.screen and "Штр" in user.screen and "Ива" not in user.screen

    browse(scenario, {"a.txt": "Ива\n".encode("cp1251")})


def test_a_named_archive_is_written_as_its_content(browse, folder):
    async def scenario(user):
        await user.press("enter", "m", "m", "escape", "w", "enter")

    files = {"log.txt.gz": gzip.compress(FRENCH.encode("cp1252")), "b": b"b"}
    browse(scenario, files, paths=("tree/log.txt.gz", "tree/b"))
    assert contents(folder / "mended") == {"log.txt": FRENCH.encode()}


@pytest.mark.parametrize("size", [(48, 14), (200, 60)])
def test_names_and_samples_stay_text_at_any_size(browse, size):
    async def scenario(user):
        for key in ("down", "a", "w", "enter", "escape", "?", "G", "enter", "escape"):
            await user.press(key)
            assert "\x1b" not in user.screen
        return user.screen

    screen = browse(scenario, {"[red]\x1b[2J\n.txt": b"[bold]\x1b]0;x\x07", "\udce9": b""}, size)
    assert size[0] < 200 or ("[red]" in screen and "[bold]" in screen)
