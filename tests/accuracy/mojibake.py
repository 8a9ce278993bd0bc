"""Measure mojibake repair on the system's gettext catalogues: python -m tests.accuracy.mojibake"""

import argparse
import json
import random
import re
import struct
import time
import unicodedata
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import ftfy

from mojiscope.history.mojibake import find_spans, gather_evidence
from mojiscope.history.mojibake.anchors import find_anchor
from mojiscope.history.mojibake.misreadings import MISREADINGS
from tests.support import damage

SCRIPTS = {"LATIN": "Latin", "CYRILLIC": "Cyrillic", "GREEK": "Greek"} | dict.fromkeys(
    ["CJK", "HIRAGANA", "KATAKANA", "HANGUL"], "CJK"
)
GROUPS = ["Latin", "Cyrillic", "Greek", "CJK", "other"]
LINES_PER_FILE = 25
PAGE = 4096


def catalogue_lines(path):
    """The translated lines of a .mo file that are not plain ASCII."""
    data = path.read_bytes()
    order = "<" if data[:4] == b"\xde\x12\x04\x95" else ">"
    count, _, table = struct.unpack_from(order + "3I", data, 8)
    entries = struct.iter_unpack(order + "2I", data[table : table + 8 * count])
    header, *messages = (data[offset : offset + length] for length, offset in entries)
    charset = re.search(rb"charset=([\w-]+)", header)
    try:
        text = b"\n".join(messages).decode(charset[1].decode() if charset else "utf-8")
    except (UnicodeError, LookupError):
        return []
    return [line for line in re.split("[\0\r\n]", text) if not line.isascii()]


def is_held_out(path):
    # By the first three letters, so that relatives (iso_639, iso_639-2) fall on one side.
    return zlib.crc32(path.name[:3].encode()) % 2 == 1


def load(root, tuning):
    """{(language, catalogue): lines}, each line once per language. Held-out lines are not tuning lines."""
    seen = defaultdict(set)
    files = {}
    for path in sorted(root.glob("*/LC_MESSAGES/*.mo"), key=lambda path: (is_held_out(path), path)):
        language = path.parts[-3]
        lines = [line for line in dict.fromkeys(catalogue_lines(path)) if line not in seen[language]]
        seen[language].update(lines)
        if lines and is_held_out(path) != tuning:
            files[language, path.stem] = lines
    return files


def script_group(lines):
    letters = (character for character in "".join(lines[:50]) if not character.isascii())
    names = Counter(unicodedata.name(letter, "?").split()[0] for letter in letters if letter.isalpha())
    return SCRIPTS.get(names.most_common(1)[0][0], "other") if names else "Latin"


def repair(text, evidence=frozenset()):
    pieces, position = [], 0
    for span in find_spans(text, lambda: evidence):
        assert damage(span.repaired, span.chain) == text[span.start : span.end]
        pieces += [text[position : span.start], span.repaired]
        position = span.end
    return "".join(pieces) + text[position:]


def is_partial(result, damaged, line):
    """Whether each word of `result` is either restored or untouched."""
    words = [text.split(" ") for text in (result, damaged, line)]
    return len(set(map(len, words))) == 1 and all(word in rest for word, *rest in zip(*words, strict=True))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |")


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def sample_lines(files, size):
    """{group: [(line, another line, the lines of its file)]}, at most LINES_PER_FILE from a file."""
    chance = random.Random(0)
    pools = defaultdict(list)
    for lines in files.values():
        picked = chance.sample(lines, min(len(lines), LINES_PER_FILE))
        pools[script_group(lines)] += [(line, chance.choice(lines), picked) for line in picked]
    return {group: chance.sample(pools[group], min(size, len(pools[group]))) for group in GROUPS}


def measure_damaged(files, size, show):
    tallies = defaultdict(Counter)

    def judge(keys, line, damaged, evidence):
        results = {
            "alone": repair(damaged),
            "evidence": repair(damaged, evidence),
            "ftfy": ftfy.fix_encoding(damaged),
        }
        for key in keys:
            tallies[key]["lines"] += 1
            for method, result in results.items():
                tallies[key][method] += result == line
                tallies[key][method, "wrong"] += result != line and not is_partial(result, damaged, line)
        if show and results["evidence"] != line:
            print("missed", keys[0], repr(line), repr(results["evidence"]), sep="\t")

    beside, twice = "beside a correct line", "misread twice"
    for group, sample in sample_lines(files, size).items():
        for index, (line, neighbour, file) in enumerate(sample):
            # Each line takes one misreading, in rotation.
            name = MISREADINGS[index % len(MISREADINGS)]
            evidence = gather_evidence(damage("\n".join(file), [name]))
            damaged = damage(line, [name])
            judge(
                [name, group, "all four"] if group != "other" else ["other scripts"], line, damaged, evidence
            )
            if group != "other" and index // len(MISREADINGS) % 4 == 0:
                judge([beside], f"{neighbour} {line}", f"{neighbour} {damaged}", evidence)
                judge([twice], line, damage(damaged, [name]), evidence)

    heading("Damaged lines", "Lines", "Alone", "With evidence", "ftfy", "Wrong: alone / evidence / ftfy")
    methods = ["alone", "evidence", "ftfy"]
    for key in [*MISREADINGS, *GROUPS[:-1], "all four", "other scripts", beside, twice]:
        tally = tallies[key]
        if tally:
            restored = (f"{tally[method] / tally['lines']:.1%}" for method in methods)
            wrong = " / ".join(str(tally[method, "wrong"]) for method in methods)
            row(key, f"{tally['lines']:,}", *restored, wrong)


def measure_clean(files, show):
    """Catalogues hold some real mojibake, so every changed line is printed to be read."""
    heading("Clean lines", "Lines", "With an anchor", "Changed alone", "With all 8 as evidence", "ftfy")
    changed = []
    languages = defaultdict(Counter)
    for title, transform in [("as written", str), ("in capitals", str.upper)]:
        tally = Counter()
        for (language, _), lines in files.items():
            for original in lines:
                line = transform(original)
                anchored = find_anchor(line) >= 0
                tally.update(lines=1, anchored=anchored)
                if transform is str:
                    languages[language].update(lines=1, anchored=anchored)
                    tally["ftfy"] += ftfy.fix_encoding(line) != line
                if not anchored:
                    continue
                alone, primed = repair(line), repair(line, frozenset(MISREADINGS))
                tally.update(alone=alone != line, primed=primed != line)
                if alone != line and (transform is str or repair(original) == original):
                    changed.append(f"{language}, {title}: {line[:90]!r} -> {alone[:90]!r}")
                elif show:
                    print("primed" if primed != line else "anchor", language, title, line, primed, sep="\t")
        counts = (f"{tally[key]:,}" for key in ["lines", "anchored", "alone", "primed"])
        row(title, *counts, tally["ftfy"] if transform is str else "not run")
    rates = {
        name: tally["anchored"] / tally["lines"] for name, tally in languages.items() if tally["lines"] > 5000
    }
    worst = sorted(rates, key=rates.get, reverse=True)[:6]
    print(f"\nAnchored lines per 10,000, worst of {len(rates)} languages with over 5,000 lines:")
    print(", ".join(f"{name} {rates[name] * 10_000:.1f}" for name in worst))
    print("\nChanged alone:", *changed, sep="\n")


def measure_speed(files):
    heading("Language", "Clean 4 KiB page, µs", "Damaged text, MB/s", "Evidence from 256 KiB, ms")
    for language in ["fr", "ru", "uk", "el", "ja"]:
        text = "\n".join(line for (name, _), lines in files.items() if name == language for line in lines)
        if text:
            clean, damaged = (
                variant.encode()[: 1 << 20] for variant in (text, damage(text, MISREADINGS[:1]))
            )
            sample = damaged[: 1 << 18].decode(errors="ignore")
            started = time.process_time()
            gather_evidence(sample)
            gathering = time.process_time() - started
            page_time = scan_time(clean) / len(clean) * PAGE
            speed = len(damaged) / scan_time(damaged) / 1e6
            row(language, f"{page_time * 1e6:.0f}", f"{speed:.1f}", f"{gathering * 1e3:.0f}")


def scan_time(data):
    pages = [data[start : start + PAGE].decode(errors="ignore") for start in range(0, len(data), PAGE)]
    started = time.process_time()
    for page in pages:
        list(find_spans(page, frozenset))
    return time.process_time() - started


def measure_ftfy_cases(directory, show):
    heading("ftfy's cases", "Cases", "As expected", "Left alone", "Otherwise changed", "ftfy as expected")
    for path in sorted(directory.glob("*.json")):
        tallies = defaultdict(Counter)
        for case in json.loads(path.read_text(encoding="utf-8")):
            original, expected = case["original"], case.get("fixed-encoding", case["fixed"])
            result = repair(original)
            outcome = "expected" if result == expected else "alone" if result == original else "other"
            tally = tallies["to keep" if original == expected else "to repair"]
            tally.update(["cases", outcome] + ["ftfy"] * (ftfy.fix_encoding(original) == expected))
            if show and outcome != "expected":
                print("case", outcome, repr(original), repr(result), repr(expected), sep="\t")
        for aim, tally in sorted(tallies.items()):
            row(
                f"{path.stem}, {aim}",
                *(tally[key] for key in ["cases", "expected", "alone", "other", "ftfy"]),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locales", type=Path, default=Path("/usr/share/locale"), metavar="DIR")
    parser.add_argument("--ftfy-cases", type=Path, metavar="DIR", help="ftfy's tests/test-cases")
    parser.add_argument("--lines", type=int, default=3200, help="damaged lines per script")
    parser.add_argument("--tuning", action="store_true", help="use the catalogues the rules were tuned on")
    parser.add_argument("--show", action="store_true", help="print every miss")
    options = parser.parse_args()
    files = load(options.locales, options.tuning)
    if not files:
        parser.error(f"no gettext catalogues in {options.locales}")
    print(f"{len(files):,} catalogues in {len({language for language, _ in files})} languages")
    measure_speed(files)
    measure_damaged(files, options.lines, options.show)
    measure_clean(files, options.show)
    if options.ftfy_cases:
        measure_ftfy_cases(options.ftfy_cases, options.show)


if __name__ == "__main__":
    main()
