"""One code with two severities, as the screen shows it."""

import asyncio

from mojiscope.document.source import Source
from mojiscope.tui.app import InspectorApp
from tests.driver import Driver


def test_an_odd_space_in_yaml_is_a_warning_only_in_the_indentation():
    async def drive():
        source = Source("a.yml", "a: 5\xa0kg\n\xa0b: 1\n".encode())
        async with InspectorApp(source).run_test(size=(120, 30)) as pilot:
            user = Driver(pilot)
            await user.settle()
            await user.press("f")
            assert "2:1 odd-space" in user.screen
            assert "1:5 odd-space" not in user.screen
            await user.press("tab")
            assert "1:5 odd-space" in user.screen
            assert "1 warning" in user.screen
            assert "1 note" in user.screen
            await user.press("tab", "tab")
            assert "2:1 odd-space" in user.screen
            assert "1:5 odd-space" not in user.screen

    asyncio.run(drive())
