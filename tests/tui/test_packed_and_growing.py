import asyncio
import gzip
import os
import subprocess
from pathlib import Path

from mojiscope.document.pages import PAGE, STRETCH_PAGES
from tests.prose import FRENCH, MOJIBAKE
from tests.support import COMMAND

LEGACY = FRENCH.encode("cp1252")


def append(data, name="in.txt"):
    with open(name, "ab") as file:
        file.write(data)


async def until(user, is_so):
    async with asyncio.timeout(30):
        while not is_so():
            await asyncio.sleep(0.02)
    await user.settle()


async def until_shown(user, text):
    await until(user, lambda: text in user.words)


def test_m_unpacks_and_the_packed_file_is_never_written_over(inspect):
    async def scenario(user):
        assert "Press m to unpack" in user.screen
        await user.press("m")
        assert "unpacked from gzip" in user.screen
        await user.press("m", "w")
        assert "-o log-utf8.txt -z log.txt.gz" in user.words
        await user.type_ahead("enter", "w", "ctrl+u", *"log.txt.gz", "enter")
        assert "is the source itself" in user.words
        await user.press("escape")
        append(gzip.compress(b"more\n"), "log.txt.gz")
        await user.press("R")
        assert user.app.session.source.size == len(LEGACY) + 5

    inspect(gzip.compress(LEGACY), scenario, "log.txt.gz")
    assert Path("log-utf8.txt").read_text() == FRENCH


def test_a_cut_archive_says_so(inspect):
    async def scenario(user):
        await user.press("m")
        assert "cut short" in user.screen and "1,0,1" in user.screen

    inspect(gzip.compress(b"".join(b"1,%d,1\n" % n for n in range(9000)))[:-500], scenario)


def test_whole_lines_are_shown_as_they_come_with_their_findings(inspect):
    async def scenario(user):
        await user.press("F")
        append(b"second\nthird \xc3")
        await until_shown(user, "second")
        assert "third" not in user.screen and "no errors" in user.screen
        append(b"\xa9\n" + MOJIBAKE)
        await until_shown(user, "Press m to mend")
        assert user.cursor == os.path.getsize("in.txt") - 1
        await user.press("g")
        append(b"last\n")
        await until_shown(user, "LF 5")
        assert user.cursor == 0

    inspect(b"first\n", scenario)


def test_an_empty_log_may_turn_out_to_be_utf16(inspect):
    async def scenario(user):
        await user.press("F")
        append("one\r\n".encode("utf-16"))
        await until_shown(user, "utf-16le")
        assert "12 bytes" in user.screen and "no errors" in user.screen

    inspect(b"", scenario)


def test_what_was_scanned_is_not_scanned_again(inspect):
    async def scenario(user):
        before = user.app.session.survey.index.stretches
        await user.press("F")
        append(b"\xff\n")
        await until_shown(user, "2 errors")
        index = user.app.session.survey.index
        assert index.stretches[0] is before[0] and index.stretches[1] is before[1]
        assert index.total.line_ends == lines + 2

    lines = 5 * PAGE * STRETCH_PAGES // 128
    inspect(b"\xff\n" + (b"x" * 63 + b"\n") * lines, scenario)


def test_following_survives_rotation_and_drops_decisions_about_places(inspect):
    async def scenario(user):
        await user.type_ahead("F", "g", "=", "ctrl+u", "X", "enter")
        assert user.app.session.state.settings.plan.decisions
        os.rename("in.txt", "in.txt.1")
        append(b"late\n", "in.txt.1")
        await until_shown(user, "late")
        append(b"renamed\n")
        await until_shown(user, "rotated")
        assert "renamed" in user.screen and not user.app.session.state.settings.plan.decisions
        os.truncate("in.txt", 0)
        await until_shown(user, "emptied")
        append(b"truncated\n")
        await until_shown(user, "truncated")

    inspect(b"old\n", scenario)


def test_a_growing_log_is_written_up_to_its_last_whole_line(inspect):
    async def scenario(user):
        await user.press("m", "F")
        append(LEGACY + b"half \xe0")
        await until_shown(user, "LF 2")
        await user.press("w")
        command = user.app.screen.command()
        append(b" line\n")
        await user.press("enter")
        return command

    command = inspect(LEGACY, scenario)
    assert Path("in-utf8.txt").read_text() == FRENCH * 2
    os.remove("in-utf8.txt")
    subprocess.run(command.replace("mojiscope", COMMAND), shell=True, check=True)
    assert Path("in-utf8.txt").read_text() == FRENCH * 2
