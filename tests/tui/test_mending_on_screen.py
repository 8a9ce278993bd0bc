from pathlib import Path

import pytest

from tests.support import damage, mend

FRENCH = "Le café de la rue était fermé, déjà à côté.\n"
RUSSIAN = "Поезд пришёл на станцию поздно вечером.\n"
GERMAN = "Die Knöpfe für größere Räume müssen geändert werden.\n"
DAMAGED = {
    "legacy": RUSSIAN.encode("cp1251"),
    "resaved": RUSSIAN.encode("cp1251").decode("latin1").encode(),
    "three encodings": FRENCH.encode() + RUSSIAN.encode("koi8-r") * 2 + GERMAN.encode("cp1252"),
    "stray and mojibake": FRENCH.encode("cp1252") + damage(GERMAN, ["cp1252"]).encode() + FRENCH.encode(),
    "appended": FRENCH.encode() + RUSSIAN.encode("utf-16-le"),
    "appended to utf-16": FRENCH.encode("utf-16") + GERMAN.encode(),
    "filtered": (FRENCH * 3).encode("utf-16").replace(b"\n", b"\r\n"),
    "joined": (f"\ufeff{FRENCH}" * 2).encode(),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_the_screen_writes_what_mend_writes(inspect, kind):
    async def scenario(user):
        assert "Press m to mend" in user.screen
        await user.press("m", "w", "enter")

    inspect(DAMAGED[kind], scenario)
    expected = mend(DAMAGED[kind])[0]
    assert expected not in (None, DAMAGED[kind])
    assert Path("in-utf8.txt").read_bytes() == expected


def test_a_large_file_tells_the_story_of_its_start_while_it_is_scanned(inspect, monkeypatch):
    monkeypatch.setattr("mojiscope.tui.model.survey.Survey._take_verdict", lambda survey, verdict: None)

    async def scenario(user):
        assert "At its start: Russian in windows-1251" in user.words
        assert "Press m" not in user.screen

    inspect(RUSSIAN.encode("cp1251") * 60_000, scenario)


def test_an_unsure_plan_offers_its_readings_and_applies_none_unasked(inspect):
    async def scenario(user):
        assert "Press m to choose a reading" in user.screen
        await user.press("m")
        assert "Which reading is right?" in user.screen and "Malal’s" in user.screen
        await user.press("escape")
        assert "read as utf-8" in user.screen
        await user.press("m", "down", "enter", "w", "enter")

    inspect(b"Malal\x92s\n", scenario)
    assert Path("in-utf8.txt").read_text("utf-8") == "Malal’s\n"


def test_the_review_says_what_is_still_in_the_output(inspect):
    async def scenario(user):
        await user.press("m", "w")
        assert "zero-width" in user.screen.split("Remains")[1]

    inspect(FRENCH.encode("cp1252") + "un\u200bmot\n".encode(), scenario)


def test_a_long_story_shows_that_it_is_cut(inspect):
    async def scenario(user):
        assert user.screen.splitlines()[3].rstrip().endswith("…")

    inspect(DAMAGED["stray and mojibake"] + DAMAGED["three encodings"], scenario)


def test_a_long_region_keeps_its_byte_order_far_from_its_start(inspect):
    async def scenario(user):
        await user.press("m", ":", *"200000", "enter")
        assert "utf-16le" in user.screen and "utf-16be" not in user.screen and "Knöpfe" in user.screen

    inspect(b"head\n" + (GERMAN * 2600).encode("utf-16-le"), scenario)


def test_a_plan_from_a_sample_is_held_against_the_whole_file(inspect, monkeypatch):
    monkeypatch.setattr("mojiscope.diagnose.verdict._telling_pages", lambda index: [0])
    monkeypatch.setattr("mojiscope.diagnose.planner.FIRST_PAGES", 2)
    french = (FRENCH * 300).encode("cp1252")

    async def scenario(user):
        await user.press("m", "w")
        assert "changes the story" in user.screen
        await user.press("enter")
        assert not Path("in-utf8.txt").exists()
        await user.press("enter")

    inspect(french + GERMAN.encode("cp850") + french, scenario)
    assert Path("in-utf8.txt").read_text("utf-8") == FRENCH * 300 + GERMAN + FRENCH * 300
