"""Redraws every picture in this folder from the running app: python -m screenshots.make"""

import io
import os
import re
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, Segments
from rich.terminal_theme import TerminalTheme

from mojiscope.diff.own_reading import own_reading
from mojiscope.document.source import open_source
from mojiscope.tree.walk import Walk
from mojiscope.tui.app import InspectorApp
from mojiscope.tui.diff_app import DiffApp
from mojiscope.tui.folder_app import FolderApp
from mojiscope.tui.model.folder import Request
from tests.driver import drive

HERE = Path(__file__).resolve().parent
SMALL, WIDE = (80, 24), (100, 30)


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
    "preview-160x48": ("depots.csv", ["]", "m"], (160, 48), DARK),
    "preview": ("song.txt", [*"p:8", "enter"], SMALL, DARK),
    "audit": ("depots.csv", [*"ma", *["down"] * 3], WIDE, DARK),
    "replace": ("depots.csv", [*"m:L9:5", "enter", "="], SMALL, DARK),
    "line-encoding": ("orders.csv", [*"]E"], SMALL, DARK),
    "substitutes": (
        "depots.csv",
        [*"m:L9:5", "enter", "=", "enter", *"tlatin1", "enter", *"a=", "enter"],
        WIDE,
        DARK,
    ),
    "review": ("depots.csv", [*"m:L9:5", "enter", "=", "enter", *"/shows", "enter", *"]-w"], WIDE, DARK),
    "diff": ("menu-a.txt menu-b.txt", ["down", "down"], WIDE, DARK),
    "folder": (".", ["m", *["down"] * 2], (110, 18), DARK),
    "folder-review": (".", ["a", "w"], (110, 18), DARK),
    "reading-view": ("depots.csv", [*"mZ"], SMALL, DARK),
    "read-as": ("letter.txt", ["e", "down"], SMALL, DARK),
    "write-as": ("prices.txt", [*"tshift"], SMALL, DARK),
    "readings": ("name.txt", ["m", "down"], SMALL, DARK),
    "findings": ("orders.csv", ["f", "down"], SMALL, DARK),
    "repairs": ("orders.csv", ["]", "x", "space"], SMALL, DARK),
    "explain": ("song.txt", [*":14", "enter", "i"], (160, 34), DARK),
    "explain-error": ("orders.csv", ["]", "i"], SMALL, DARK),
    "compare": ("letter.txt", ["c", "down"], SMALL, DARK),
    "scratchpad": ("song.txt", [*"scaf%C3%A9 \\u03a9 &euro; \\xe9"], SMALL, DARK),
    "help": ("orders.csv", ["?"], (120, 36), DARK),
}

_TEMPLATE = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>.{unique_id}-matrix {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace; font-size: {char_height}px }}
.{unique_id}-title {{ font-family: sans-serif; font-size: 18px }}
{styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def app_for(samples):
    if samples == ["."]:
        return FolderApp(Request(samples, Walk(), lambda source: None))
    if len(samples) == 1:
        return InspectorApp(open_source(samples[0]))
    return DiffApp([own_reading(open_source(sample), None) for sample in samples])


def capture(sample, keys, size, colours):
    async def scenario(user):
        await user.press(*keys)
        return user.app.frame()

    strips = drive(app_for(sample.split()), scenario, size)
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
        title=f"mojiscope {'--diff ' * (' ' in sample)}{sample}",
        theme=colours,
        code_format=_TEMPLATE,
        unique_id="m",
    )


if __name__ == "__main__":
    os.chdir(HERE.parent / "docs" / "samples")
    for name, scene in SCENES.items():
        (HERE / f"{name}.svg").write_text(capture(*scene), "utf-8")
