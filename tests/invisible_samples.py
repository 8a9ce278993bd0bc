"""Invisible characters, and the neighbours that can give them a job."""

from hypothesis import strategies as st


def tags(text):
    return "".join(chr(0xE0000 + ord(character)) for character in text)


def flag(code):
    return "🏴" + tags(code + "\x7f")


EMOJI = f"👩\u200d💻 ❤\ufe0f\u200d🔥 👩🏽\u200d⚕\ufe0f 1\ufe0f\u20e3 ©\ufe0f ☺\ufe0e {flag('gbsct')} {flag('gbwls')}"

_VISIBLE = [*"a1. \n%שبภកक葛ᠠ👩❤🏴가\u0301\u20e3", "ㄱㅏ", flag("gbeng"), "❤\ufe0f\u200d🔥"]
_INVISIBLE = [
    *"\u200b\u200c\u200d\u200e\u200f\u061c\u2060\u2062\u034f\u115f\u1160\u3164\u17b4\u180b\u180e\xad",
    *"\ufe00\ufe0f\U000e0100\u202a\u202b\u202c\u202e\u2066\u2067\u2069",
    tags("gbeng\x7f"),
    tags("hi"),
    "\u200c" * 5,
    "\u200b" * 300,
]
mixtures = st.lists(st.sampled_from(_VISIBLE) | st.sampled_from(_INVISIBLE), max_size=12).map("".join)
