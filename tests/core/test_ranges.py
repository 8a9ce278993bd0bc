import pytest

from mojiscope.unicode.ranges import block_of, script_of


@pytest.mark.parametrize(
    ("character", "script", "block"),
    [
        ("\0", "Common", "Basic Latin"),
        ("\x7f", "Common", "Basic Latin"),
        ("\x80", "Common", "Latin-1 Supplement"),
        ("я", "Cyrillic", "Cyrillic"),
        ("\u0301", "Inherited", "Combining Diacritical Marks"),
        ("\U00010300", "Old Italic", "Old Italic"),
        ("\U00050000", "Unknown", "No_Block"),
        ("\U0010ffff", "Unknown", "Supplementary Private Use Area-B"),
    ],
)
def test_script_and_block(character, script, block):
    assert (script_of(character), block_of(character)) == (script, block)
