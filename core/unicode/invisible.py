"""Unicode's properties for characters that draw nothing, each as the inside of a regex class."""

DEFAULT_IGNORABLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Bidi_Control is these two together. A mark stands alone; the others open or close a stretch of text.
DIRECTION_MARKS = "\u061c\u200e\u200f"
PAIRED_BIDI_CONTROLS = "\u202a-\u202e\u2066-\u2069"
