"""Pilot, with a way to wait for background work and to read the screen."""

import asyncio
import time

from textual import events


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def settle(self):
        deadline, calm = time.monotonic() + 60, 0
        while calm < 3:
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.002)
            calm = calm + 1 if self.app.is_settled else 0

    async def send(self, event):
        self.app.post_message(event)
        await self.pilot.pause(0)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            await self.send(events.Key(key, " " if key == "space" else key if len(key) == 1 else None))

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.canvas.render_lines(self.app.canvas.region))

    @property
    def cursor(self):
        return self.app.session.state.cursor

    def lit(self):
        """What the cursor lights in the source panes, row by row."""
        rows = (row for y in self.app.inspector.layout.source.rows for row in self.app.canvas.frame[y])
        return [lit for row in rows if (lit := "".join(text for text, style in row if "cursor" in style))]
