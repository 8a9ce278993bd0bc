"""Pilot, with a way to wait for background work and to read the screen."""

import asyncio
import time
from pathlib import Path

from textual import events
from textual.binding import Binding

from mojiscope.document.source import open_source
from mojiscope.tui.app import InspectorApp


def key_event(key):
    """As a terminal would send it: a character, or Textual's name for any other key."""
    character = " " if key == "space" else key if len(key) == 1 else None
    name = "space" if key == " " else "comma" if key == "," else next(Binding.make_bindings([(key, "")])).key
    return events.Key(name, character)


def drive(app, scenario, size=(80, 24)):
    async def run():
        async with app.run_test(size=size) as pilot:
            user = Driver(pilot)
            await user.settle()
            return await scenario(user)

    return asyncio.run(run())


def inspect_file(data, scenario, name="in.txt", size=(80, 24), **options):
    """Opens some bytes, and hands the driver to a scenario."""
    Path(name).write_bytes(data)
    return drive(InspectorApp(open_source(name), **options), scenario, size)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    def _is_drawn(self):
        screen = self.app.screen
        nodes = [self.app, *screen.walk_children(with_self=True)]
        is_pending = screen._callbacks or screen._layout_required or screen._dirty_widgets
        return not (is_pending or any(node.message_queue_size for node in nodes))

    async def settle(self):
        deadline, calm = time.monotonic() + 60, 0
        while calm < 3:
            assert time.monotonic() < deadline, self.screen
            if self.app._exception:
                raise self.app._exception
            await asyncio.sleep(0.002)
            calm = calm + 1 if self.app.is_settled and self._is_drawn() else 0

    async def send(self, *sent):
        for event in sent:
            self.app.post_message(event)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            await self.send(key_event(key))

    async def type_ahead(self, *keys):
        """All at once, as in one packet."""
        await self.send(*map(key_event, keys))

    async def click(self, x, y):
        kinds = events.MouseDown, events.MouseUp
        await self.send(*(kind(None, x, y, 0, 0, 1, False, False, False, x, y) for kind in kinds))

    async def click_on(self, text):
        """The last place that shows it."""
        y, line = [(y, line) for y, line in enumerate(self.screen.splitlines()) if text in line][-1]
        await self.click(line.rindex(text), y)

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.frame())

    @property
    def words(self):
        """The screen's text, wherever its rows wrap."""
        return " ".join(self.screen.split())

    @property
    def cursor(self):
        return self.app.session.state.cursor

    def lit(self):
        """What the cursor lights in the panes."""
        rows = self.app.screen.query_one("PaneArea").rows
        return [text for row in rows for text, style in row if "cursor" in style]
