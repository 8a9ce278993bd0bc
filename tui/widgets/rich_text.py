"""Our rows and styles, in Rich's terms."""

from functools import lru_cache

from rich.style import Style as RichStyle
from rich.text import Text

from mojiscope.tui.text.rows import Row, fit
from mojiscope.tui.text.styles import STYLES, Link, Style, wants_colour


def rich_style(style: Style) -> RichStyle:
    return _parsed(style, wants_colour())


@lru_cache(maxsize=1 << 10)
def _parsed(style: Style, is_coloured: bool) -> RichStyle:
    if isinstance(style, Link):
        return _parsed(style.style, is_coloured) + RichStyle.from_meta({"@click": style.action})
    layers = [STYLES[name] for name in (style if isinstance(style, tuple) else [style])]
    return RichStyle.parse(
        " ".join(layer.in_colour if is_coloured else layer.without_colour for layer in layers)
    )


def rich_text(row: Row, width: int) -> Text:
    """Safe, never markup, and exactly that wide."""
    return Text.assemble(
        *((text, rich_style(style)) for text, style in fit(row, width)), no_wrap=True, end=""
    )
