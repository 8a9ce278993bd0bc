from pathlib import Path

from mojiscope.charsets.aliases import resolve
from mojiscope.conversion.settings import Settings
from mojiscope.tui.model.state import State

AS_LATIN1 = State(Settings(resolve("latin1")))


def test_the_review_objects_and_offers_the_right_reading(inspect):
    async def scenario(user):
        await user.press("w")
        assert "UTF-8 already" in user.screen
        await user.press("enter")
        assert not Path("in-utf8.txt").exists()
        await user.press("enter")

    inspect("café\n".encode(), scenario, state=AS_LATIN1)
    assert Path("in-utf8.txt").read_text("utf-8") == "café\n"


def test_going_ahead_is_asked_once_more(inspect):
    async def scenario(user):
        await user.press("w", "ctrl+g")
        assert "all the same?" in user.screen
        await user.press("n")
        assert not Path("in-utf8.txt").exists()
        await user.press("ctrl+g", "y")

    inspect("café\n".encode(), scenario, state=AS_LATIN1)
    assert Path("in-utf8.txt").read_text("utf-8") == "cafÃ©\n"
