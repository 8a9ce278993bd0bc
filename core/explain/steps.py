"""The working behind an encoding, computed for one character or fault, as lines of labelled parts."""

from typing import Literal, NamedTuple

from mojiscope.charsets.table import UNICODE_FORMS, UTF16BE, UTF16LE, Charset
from mojiscope.explain.facts import CATEGORIES, facts_of, utf16_units
from mojiscope.unicode import utf8_table
from mojiscope.unicode.characters import has_glyph, hex_bytes, name_of, named
from mojiscope.unicode.utf8_table import ROWS, SequenceForm, markers, spell_range

Role = Literal["", "label", "marker", "payload", "lit", "wrong"]
Part = tuple[str, Role]
Line = list[Part]


class Section(NamedTuple):
    title: str
    lines: list[Line]


def _labelled(label: str, text: str) -> Line:
    return [(f"{label:<9} ", "label"), (text, "")]


def explain_character(character: str, cluster: str, others: list[Charset]) -> list[Section]:
    facts, data = facts_of(character, cluster, others), character.encode()
    row = utf8_table.row_for_value(ord(character))
    kind = f"{CATEGORIES[facts['category']]} ({facts['category']})"
    about = [
        _labelled("number", f"{ord(character):X} hexadecimal, {ord(character)} decimal"),
        _labelled("kind", f"{kind}, {facts['script']} script, {facts['block']}, width {facts['width']}"),
        _labelled("cluster", " ".join(facts["cluster"][:12])),
        _labelled("forms", f"NFC {' '.join(facts['nfc'])}   NFD {' '.join(facts['nfd'])}"),
        *(_labelled(name, spelled or "cannot hold it") for name, spelled in facts["bytes"].items()),
        _labelled("escapes", f"HTML {facts['html']}   {facts['percent_u']}   URL {facts['url']}"),
        _labelled("", f"Python {facts['python']}   JSON {facts['json']}"),
    ]
    glyph = f"{character}  " if has_glyph(character) else ""
    return [
        Section(glyph + named(character), about),
        Section("UTF-8, bit by bit", _bit_layout(data, ord(character))),
        Section("Well-formed UTF-8", _table(row)),
        Section("The arithmetic of that row", _arithmetic(row, data, ord(character))),
        Section("UTF-16", _utf16(character)),
    ]


def _bits(data: bytes, length: int, wrong: int = -1) -> Line:
    """Each byte split into its marker and payload."""
    line: Line = []
    for place, (byte, marker) in enumerate(zip(data, markers(length), strict=False)):
        bits = f"{byte:08b}"
        line += [
            (bits[: len(marker)], "wrong" if place == wrong else "marker"),
            (bits[len(marker) :] + " ", "payload"),
        ]
    return line


def _template(length: int) -> Line:
    return [
        part
        for marker in markers(length)
        for part in ((marker, "marker"), ("x" * (8 - len(marker)) + " ", "payload"))
    ]


def _bit_layout(data: bytes, value: int) -> list[Line]:
    return [
        [(f"{value:<9} ", "label"), (f"{value:b}", "payload")],
        [("into      ", "label"), *_template(len(data))],
        [("gives     ", "label"), *_bits(data, len(data)), (f"= {hex_bytes(data)}", "")],
    ]


def _table(lit: SequenceForm | None) -> list[Line]:
    def line(row: SequenceForm) -> Line:
        text = f"{f'U+{row.first:04X}–U+{row.last:04X}':<19}" + "".join(
            f"{spell_range(r):<7}" for r in row.ranges
        )
        return [(f"> {text.rstrip()}", "lit")] if row is lit else [(f"  {text.rstrip()}", "")]

    return [line(row) for row in ROWS]


def _arithmetic(row: SequenceForm, data: bytes, value: int) -> list[Line]:
    if len(data) == 1:
        return [[(f"{hex_bytes(data)} is {value}: an ASCII byte is its own code point", "")]]

    def total(factors: list[str]) -> str:
        terms = (
            f"{factor}×{weight}" if weight > 1 else factor
            for factor, weight in zip(factors, row.weights, strict=True)
        )
        return " + ".join([str(row.first), *terms])

    differences = [f"({byte}-{allowed.start})" for byte, allowed in zip(data, row.ranges, strict=True)]
    lines = [
        f"{hex_bytes(data)} is {total(differences)}",
        f"  = {total([str(step) for step in row.steps(data)])} = {row.value_of(data)}",
        f"and back: {value} - {row.first} = {value - row.first}",
    ]
    for (left, weight, quotient), allowed, byte in zip(
        row.divisions(value), row.ranges, row.bytes_of(value), strict=True
    ):
        division = (
            f"{left} ÷ {weight} = {quotient}, remainder {left % weight}" if weight > 1 else f"{left} is left"
        )
        lines.append(f"  {division + ';':<40} {allowed.start} + {quotient} = {byte} = {byte:02X}")
    return [[(line, "")] for line in lines]


def _utf16(character: str) -> list[Line]:
    units, value = utf16_units(character), ord(character)
    lines = [f"one unit, {units[0]}: below 65536 a code point is its own unit"]
    if len(units) == 2:
        high, low = divmod(value - 0x10000, 1024)
        lines = [
            f"{value} - 65536 = {value - 0x10000} = {high}×1024 + {low}",
            f"high surrogate D800 + {high} = {units[0]}, low surrogate DC00 + {low} = {units[1]}",
            f"{' '.join(units)} is 65536 + {high}×1024 + {low} = {value}",
        ]
    little, big = character.encode(UTF16LE.codec), character.encode(UTF16BE.codec)
    swapped = little.decode(UTF16BE.codec, "surrogatepass")
    lines += [
        f"big-endian stores the high byte first: {hex_bytes(big)}; little-endian swaps: {hex_bytes(little)}",
        f"read in the wrong order it is {', '.join(map(named, swapped))}",
    ]
    return [[(line, "")] for line in lines]


def explain_fault(code: str, sentence: str, ahead: bytes, charset: Charset) -> list[Section]:
    """`ahead` is the file from the fault on."""
    sections = [Section(f"Error: {code}", [[(sentence, "")]])]
    if charset is not UNICODE_FORMS[0]:
        return sections
    lead = ahead[0]
    length = 8 - (lead ^ 0xFF).bit_length()  # as the leading ones announce it
    if not 2 <= length <= 4:
        why = (
            "marks a continuation byte, which cannot come first"
            if length == 1
            else "is the marker of no sequence"
        )
        bits: Line = [
            (f"{lead:02X} = ", "label"),
            (f"{lead:08b}"[: length + 1], "wrong"),
            (f"{lead:08b}"[length + 1 :], "payload"),
        ]
        return [
            *sections,
            Section("What broke", [[*bits, (f"  {bits[1][0]} {why}", "")]]),
            Section("No row starts so", _table(None)),
        ]
    data = ahead[:length]
    row = utf8_table.row_for_lead(lead) if utf8_table.can_lead(lead) else None
    broken = next((n for n, byte in enumerate(data) if not row or byte not in row.ranges[n]), len(data))
    if not row:
        why = f"no row starts with {lead:02X}"
    elif broken == len(data):
        why = f"the file ends where byte {broken + 1} should be"
    else:
        detail = (
            "its payload is out of range"
            if data[broken] >> 6 == 2
            else f"it starts {data[broken] >> 6:02b}, not 10"
        )
        why = f"byte {broken + 1}, {data[broken]:02X}, is not in {spell_range(row.ranges[broken])}: {detail}"
    lines: list[Line] = [
        [("expected  ", "label"), *_template(length)],
        [("found     ", "label"), *_bits(data, length, broken), (f"= {hex_bytes(data)}", "")],
        [(" " * (10 + 9 * broken) + "^^ " + why, "wrong")],
    ]
    sections += [Section("What broke", lines), *_careless(data, length)]
    return [*sections, Section("The row that was tried" if row else "No row starts so", _table(row))]


def _careless(data: bytes, length: int) -> list[Section]:
    if len(data) < length or (value := utf8_table.payload(data)) > 0x10FFFF:
        return []
    glyph = f"{chr(value)} " if has_glyph(chr(value)) else ""
    lines = [
        f"ignores the marker bits and makes {value:b} = U+{value:04X} of it:",
        f'{glyph}{name_of(chr(value))}, in place of "{data.decode("cp1252", "replace")}" (windows-1252)',
    ]
    return [Section("A careless decoder", [[(line, "")] for line in lines])]
