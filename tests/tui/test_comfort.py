"""Small things that a user expects, and that once went wrong or could."""

from pathlib import Path

import pytest

from mojiscope.tui.screens.review import Review
from tests.support import STUDIED, damage

RUSSIAN = "Поезд пришёл на станцию поздно вечером.\n"
FRENCH = "Le café de la rue était fermé, déjà à côté.\n"


def test_the_preview_follows_a_change_of_settings(inspect):
    async def scenario(user):
        await user.press("p")
        assert "←0000 61 0A" in user.screen
        await user.press("r", "r")
        assert "←0000 61 0D 0A" in user.screen and "2 → 3 bytes" in user.screen

    inspect(b"a\n", scenario)


def test_suggestions_are_those_of_the_open_file(inspect):
    async def scenario(user):
        Path("other").write_bytes(FRENCH.encode("cp1252"))
        await user.press("e")
        assert "1. Поезд" in user.screen
        await user.press("escape", "o", *"other", "enter", "e")
        assert "1. Le café" in user.screen and "Поезд" not in user.screen

    inspect(RUSSIAN.encode("cp1251"), scenario)


def test_m_again_offers_what_remains(inspect):
    inspect(
        FRENCH.encode("cp1252") + "un\u200bmot\n".encode(), lambda user: user.press("m", "m", "w", "enter")
    )
    assert Path("in-utf8.txt").read_text("utf-8") == FRENCH + "unmot\n"


def test_the_copied_command_names_the_reading(inspect):
    async def scenario(user):
        await user.press("m", "w", "ctrl+y")
        assert " -f windows-1251 " in user.app.clipboard

    inspect(RUSSIAN.encode("cp1251"), scenario)


def test_a_file_that_appears_during_the_write_is_not_replaced(inspect, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: Path("in-utf8.txt").write_text("theirs"))

    async def scenario(user):
        await user.press("w", "enter")
        assert isinstance(user.app.screen, Review) and "Wrote" not in user.screen

    inspect(b"ours", scenario)
    assert Path("in-utf8.txt").read_text() == "theirs"


def test_findings_are_visited_in_both_directions(inspect):
    async def scenario(user):
        seen = []
        for key in "]]][[":
            await user.press(key)
            seen.append(user.cursor)
        assert seen == [1, 3, 5, 3, 1]

    inspect(b"a\xffb\xffc\xffd\xff", scenario)


def test_a_field_is_edited_as_in_a_shell(inspect):
    async def scenario(user):
        await user.press("s", *"one two", "ctrl+left", "delete")
        assert "text > one wo" in user.screen
        await user.click(len(" text > o"), 21)
        await user.press("X")
        assert "text > oXne wo" in user.screen

    inspect(b"", scenario)


def test_what_is_drawn_as_a_control_can_be_clicked(inspect):
    async def scenario(user):
        await user.click_on("findings")
        await user.click_on("+ notes")
        assert user.app.screen.tab == "+ notes"
        await user.click_on("Esc")
        await user.click_on("Press m")
        assert "Now read as" in user.screen
        await user.press("l")
        await user.click_on("newlines kept")
        assert "newlines LF" in user.screen
        await user.click_on("Code points")
        await user.click_on("Code points")
        assert "4C 65" not in user.screen and "LATIN SMALL LETTER F" in user.screen
        await user.press("/")
        await user.click_on("hex")
        assert "Bytes, such as" in user.screen
        await user.press("escape", "t")
        await user.click_on("utf-16be")
        await user.click_on("utf-16be")
        assert "write as utf-16be" in user.screen

    inspect(FRENCH.encode("cp1252"), scenario)


def test_pager_keys(inspect):
    async def scenario(user):
        rows = []
        for key in ("space", "ctrl+f", "ctrl+b", "ctrl+d", "ctrl+u"):
            await user.press(key)
            rows.append(user.cursor // 8)
        assert rows == [15, 30, 15, 23, 15]
        await user.press(":", *"120")
        assert "for line 120, type L120" in user.screen
        await user.press("ctrl+u", "q")
        user.app.simulate_key("enter")
        await user.pilot.pause(0.2)
        assert user.app.has_exited

    inspect(b"1234567\n" * 1000, scenario)


def test_zoom_and_the_plain_view(inspect):
    async def scenario(user):
        await user.press("z")
        assert "U+06" not in user.screen.split("offset")[0]
        await user.press("shift+tab")
        assert "می‹ZWNJ›روم␊" in user.screen
        await user.press("Z")
        assert "می\u200cروم " in user.screen and "‹RLO›" in user.screen

    inspect("می\u200cروم\nab\u202ecd\n".encode(), scenario)


def test_another_fallback_is_what_the_banner_and_the_details_describe(inspect):
    async def scenario(user):
        await user.press("m", "x", "e", *"cp850", "enter", "enter")
        assert (
            "stray bytes are read as ibm850" in user.words
            and "read as ibm850." in user.words.split("offset")[1]
        )
        assert "1252" not in user.screen

    inspect(FRENCH.encode("cp1252") + FRENCH.encode(), scenario)


def test_repairs_open_on_what_applies(inspect):
    async def scenario(user):
        await user.press("x", "space")
        assert "Invisible characters ‹ removed › 1 found" in user.words

    inspect("un\u200bmot\n".encode(), scenario)


def test_a_filter_shows_the_wider_encoding_that_holds_everything(inspect):
    async def scenario(user):
        await user.press("t", *"shift")
        assert "shift_jis lacks ①" in user.words and "windows-31j holds every character" in user.words

    inspect("①番\n".encode(), scenario)


def test_counts_are_exact_however_many_there_are(inspect):
    async def scenario(user):
        assert "30,549 errors" in user.screen
        await user.press("w")
        assert "×549 ‹FE›" in user.words and "×30,000 ‹FF›" in user.words

    inspect(b"text \xff\n" * 30_000 + b"text \xfe\n" * 549, scenario)


def test_the_map_shows_density(inspect):
    async def scenario(user):
        row = user.screen.splitlines()[18]
        assert (row[10], row[40], row[70]) == ("▇", "─", "▂")

    clean = b"1234567\n"
    inspect(b"123456\xff\n" * 9000 + clean * 9000 + (b"123456\xff\n" + clean * 5) * 1500, scenario)


def test_the_review_says_when_the_copy_would_keep_its_mojibake(inspect):
    async def scenario(user):
        await user.press("w")
        assert "still hold 2 mojibake spans" in user.words

    inspect(damage("Le café est fermé.\n", ["cp1252"]).encode(), scenario)


@pytest.mark.parametrize(
    ("typed", "data"),
    [("caf%C3%A9", "café"), ("caf\\xc3\\xa9", "café"), ("\\u00e9", "é"), ("&eacute;", "é"), ("=C3=A9", "é"),
     ("=?utf-8?B?w6k=?=", "é"), ("=?iso-8859-1?Q?caf=E9?= =?utf-8?Q?_x?=", "café x"), ("\\ud83c\\udfb5!", "🎵!"),
     ("caf\\303\\251\\n", "café\n"), ("%C3%A9t%C3%A9", "été"), ("a U+00E9", "a é"), ("x=10 C:\\new 5%", None),
     ("&nosuch; \\N{no such}", None)],
)  # fmt: skip
def test_the_scratchpad_decodes_escapes_amid_text(inspect, typed, data):
    async def scenario(user):
        await user.type_ahead("s", *typed)
        return user.app.session.source.read(0, 99)

    assert inspect(b"", scenario) == (data or typed).encode()


def test_a_dialog_keeps_the_panes_in_view(inspect):
    async def scenario(user):
        for key in ("a", "f", "x", "t", "e", "E", "=", "c", "i", "y", "o", "?", "w", "/", "ctrl+p"):
            await user.press(key)
            assert user.app.screen is not user.app.bench and "74 75 64 69" in user.screen.replace("!", " "), (
                key
            )
            await user.press("escape")

    inspect(STUDIED, scenario)


@pytest.mark.parametrize(("key", "row"), [("x", "Invalid bytes"), ("t", "utf-16le")])
def test_the_highlighted_row_of_a_list_or_table_is_in_reverse_video(inspect, key, row):
    async def scenario(user):
        await user.press("m", "u", key, "down")
        lit = [
            "".join(part.text for part in strip if part.style and part.style.reverse)
            for strip in user.app.frame()
        ]
        assert next(line for line in lit if len(line) > 60).split("  ")[0].strip() == row

    inspect(STUDIED, scenario)
