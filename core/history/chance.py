"""Text in a Western page whose bytes are valid UTF-8: when that cannot be chance."""

import re

# Good text is valid UTF-8 by chance only where a letter stands before these signs, or a Czech one before š or ž.
_CLOSER = "[…‘’“”–—™\xa0«\xad®»°²³·´]"
_BY_CHANCE = "|".join(
    [
        f"(?<=[Æ-Þ])(?<![a-z].)(?:{_CLOSER}|[šžŠŽ])",
        f"(?<=ß){_CLOSER}",
        f"(?<=[A-Z][A-Z][Â-Å]){_CLOSER}",
        f"(?<=[A-Z][Â-Å]){_CLOSER}(?![a-z])",
        f"(?<=Å)(?<![A-Za-z].){_CLOSER}(?!(?<!\xa0)[a-z])",
        f"(?<=[à-ô])(?:{_CLOSER}|[šž])(?!‘)(?:{_CLOSER}|[šž])(?![a-z])",
    ]
)
BEYOND_CHANCE = re.compile(f"[Â-ô](?!(?:{_BY_CHANCE})(?![Â-ô]))")
