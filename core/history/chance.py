"""Text in a Western page whose bytes are valid UTF-8: when that cannot be chance."""

import re

# Good text is valid UTF-8 by chance only where a letter or × stands before a sign, or a Czech letter before š or ž.
# Â, Ã and â lead everyday mojibake, and count only before a sign that closes something.
_CLOSER = "[…‘’“”–—™\xa0«\xad®»°²³·´]"
_BY_CHANCE = "|".join(
    [
        "(?:(?<=[Æ-Þ])(?<![a-z].)|(?<=[×ß]))[^\x80-\x9f]",
        f"(?<=[A-Z][A-Z][ÂÃ]){_CLOSER}",
        "(?<=[A-Z][A-Z][ÄÅ]).",
        f"(?<=[A-Z][Â-Å]){_CLOSER}(?![a-z])",
        "(?<=[ÄÅ])(?<![A-Za-z].)(?:\xa0|.(?![a-z]))",
        f"(?<=[à-ï])(?:{_CLOSER}|[šž])(?!‘)(?:{_CLOSER}|[šž])(?![a-z])",
        "(?<=[à-ï])(?:\xa0|(?<![áâï]).|(?<=á)[^º»]).",
    ]
)
BEYOND_CHANCE = re.compile(f"[Â-ô](?!(?:{_BY_CHANCE})(?![Â-ô]))")
