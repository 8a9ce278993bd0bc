"""Redraws every picture in this folder from the running app: python -m screenshots.make"""

import asyncio
import io
import os
import re
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import TerminalTheme

from mojiscope.document.source import open_source
from mojiscope.tui.app import InspectorApp
from tests.driver import Driver

HERE = Path(__file__).resolve().parent
SMALL, LARGE = (80, 24), (160, 48)


def theme(colours):
    background, foreground, *palette = (tuple(bytes.fromhex(colour)) for colour in colours.split())
    return TerminalTheme(background, foreground, palette[:8], [*palette[:7], (255, 255, 255)])


DARK = theme("16181d d7dae0 16181d d9485a 8cc265 e5c07b 4d8fe8 c678dd 56b6c2 d7dae0")
LIGHT = theme("fcfcfa 24292f 000000 c4262e 2f9a3f e0b000 1f5fc4 9a2fb0 0d8a99 d0d0d0")

# Name: sample, keys, size, theme.
SCENES = {
    "inspector": ("orders.csv", ["]"], (110, 24), DARK),
    "inspector-80x24": ("orders.csv", ["]"], SMALL, DARK),
    "inspector-light": ("orders.csv", ["]"], SMALL, LIGHT),
    "preview-160x48": ("orders.csv", ["]", "m"], LARGE, DARK),
    "preview": ("song.txt", [*"p:8", "enter"], SMALL, DARK),
    "read-as": ("letter.txt", ["e", "down"], SMALL, DARK),
    "readings": ("name.txt", ["m", "down"], SMALL, DARK),
    "findings": ("orders.csv", ["f", "down"], SMALL, DARK),
    "repairs": ("orders.csv", ["]", "x", "space"], SMALL, DARK),
    "review": ("prices.txt", [*"tsjis", "enter", "w"], SMALL, DARK),
    "explain": ("song.txt", [*":14", "enter", "i"], (160, 34), DARK),
    "explain-80x24": ("song.txt", [*":8", "enter", "i"], SMALL, DARK),
    "explain-error": ("orders.csv", ["]", "i"], SMALL, DARK),
    "compare": ("letter.txt", ["c", "right", "right"], SMALL, DARK),
    "compare-grid": ("orders.csv", [*":L2:7", "enter", "c", "tab"], SMALL, DARK),
    "search": ("orders.csv", [*"/or", "enter", "/"], SMALL, DARK),
    "scratchpad": ("song.txt", [*"s41,CE,A9,E8,AA,9E,E9"], SMALL, DARK),
    "copy": ("orders.csv", [*":L2:6", "enter", *"vllllllllllly"], SMALL, DARK),
    "open": ("orders.csv", ["o"], SMALL, DARK),
    "help": ("orders.csv", ["?"], SMALL, DARK),
}

_TEMPLATE = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {char_height}px }}
.{unique_id}-title {{ font-family: sans-serif; font-size: 18px }}
{styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


async def capture(sample, keys, size, colours):
    async with InspectorApp(open_source(sample)).run_test(size=size) as pilot:
        user = Driver(pilot)
        await user.settle()
        await user.press(*keys)
        strips = pilot.app.canvas.render_lines(pilot.app.canvas.region)
    console = Console(record=True, width=size[0], file=io.StringIO(), force_terminal=True)
    for strip in strips:
        # Each wide character is placed on its own, since fonts disagree on their width.
        pieces = [
            Segment(text, part.style)
            for part in strip
            for text in re.split("([\u2e80-\U0001ffff])", part.text)
            if text
        ]
        console.print(Segments([*pieces, Segment.line()]), end="")
    return console.export_svg(
        title=f"mojiscope {sample}", theme=colours, code_format=_TEMPLATE, unique_id="m"
    )


if __name__ == "__main__":
    os.chdir(HERE.parent / "docs" / "samples")
    for name, scene in SCENES.items():
        (HERE / f"{name}.svg").write_text(asyncio.run(capture(*scene)), "utf-8")
