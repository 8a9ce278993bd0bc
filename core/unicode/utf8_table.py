"""Unicode's table of well-formed UTF-8 sequences, and the arithmetic of its rows."""

from typing import NamedTuple


class SequenceForm(NamedTuple):
    first: int
    last: int
    ranges: tuple[range, ...]  # the values that each byte may take

    @property
    def weights(self) -> list[int]:
        return [64**place for place in reversed(range(len(self.ranges)))]

    def steps(self, data: bytes) -> list[int]:
        """How far each byte is above the least that it may be."""
        return [byte - allowed.start for byte, allowed in zip(data, self.ranges, strict=True)]

    def value_of(self, data: bytes) -> int:
        return self.first + sum(
            step * weight for step, weight in zip(self.steps(data), self.weights, strict=True)
        )

    def divisions(self, value: int) -> list[tuple[int, int, int]]:
        """For each byte: what is left of the value, the byte's weight, and the quotient."""
        left, steps = value - self.first, []
        for weight in self.weights:
            steps.append((left, weight, left // weight))
            left %= weight
        return steps

    def bytes_of(self, value: int) -> bytes:
        pairs = zip(self.ranges, self.divisions(value), strict=True)
        return bytes(allowed.start + quotient for allowed, (_, _, quotient) in pairs)


_ANY = range(0x80, 0xC0)
ROWS = (
    SequenceForm(0x0000, 0x007F, (range(0x80),)),
    SequenceForm(0x0080, 0x07FF, (range(0xC2, 0xE0), _ANY)),
    SequenceForm(0x0800, 0x0FFF, (range(0xE0, 0xE1), range(0xA0, 0xC0), _ANY)),
    SequenceForm(0x1000, 0xCFFF, (range(0xE1, 0xED), _ANY, _ANY)),
    SequenceForm(0xD000, 0xD7FF, (range(0xED, 0xEE), range(0x80, 0xA0), _ANY)),
    SequenceForm(0xE000, 0xFFFF, (range(0xEE, 0xF0), _ANY, _ANY)),
    SequenceForm(0x10000, 0x3FFFF, (range(0xF0, 0xF1), range(0x90, 0xC0), _ANY, _ANY)),
    SequenceForm(0x40000, 0xFFFFF, (range(0xF1, 0xF4), _ANY, _ANY, _ANY)),
    SequenceForm(0x100000, 0x10FFFF, (range(0xF4, 0xF5), range(0x80, 0x90), _ANY, _ANY)),
)


def can_lead(byte: int) -> bool:
    return any(byte in row.ranges[0] for row in ROWS)


def row_for_lead(byte: int) -> SequenceForm:
    return next(row for row in ROWS if byte in row.ranges[0])


def row_for_value(value: int) -> SequenceForm:
    return next(row for row in ROWS if row.first <= value <= row.last)


def spell_range(allowed: range) -> str:
    return f"{allowed[0]:02X}" if len(allowed) == 1 else f"{allowed[0]:02X}–{allowed[-1]:02X}"


def markers(length: int) -> list[str]:
    """The fixed leading bits of each byte of a sequence."""
    return ["0"] if length == 1 else ["1" * length + "0", *["10"] * (length - 1)]


def payload(data: bytes) -> int:
    """The bits left when the marker positions are dropped, whatever they hold."""
    return int(
        "".join(f"{byte:08b}"[len(marker) :] for byte, marker in zip(data, markers(len(data)), strict=True)),
        2,
    )
