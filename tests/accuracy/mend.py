"""Scores `mend` from end to end, on text that the model never saw: python -m tests.accuracy.mend"""

import argparse
import json
import random
import sysconfig
import zlib
from collections import Counter, defaultdict
from multiprocessing import Pool
from pathlib import Path

import chardet
import ftfy
import gflanguages

from tests.accuracy import sources
from tests.accuracy.damage import PAGES, damages
from tests.support import ROOT, mend, report

TUNING = {"messages": "vlc-l10n tuxpaint-data wesnoth-1.16-data", "names": "iso-codes"}
HELD_OUT = {
    "dialogue and menus": "gimp-data wesnoth-1.16-utbs",
    "system messages": "coreutils libc-l10n gnupg-l10n libglib2.0-data aptitude-common",
}
PROGRAMS = "golang-1.19-src perl-modules-5.36 python3-django python3-sphinx libruby3.1"
SOURCE_SUFFIXES = {".py", ".go", ".pm", ".rb", ".js", ".c", ".h"}
OUTCOMES = ("exact", "refused", "wrong")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def texts_of(packages):
    def lines(language):
        messages = (each for name in packages.split() for each in sources.catalogues(name, language))
        spelled = (each.translate(sources.LEGACY_SPELLINGS.get(language, {})) for each in messages)
        return [line for line in dict.fromkeys(spelled) if 12 <= len(line) <= 200]

    return {language: found for language in PAGES if len(found := lines(language)) > 50}


def outcome_of(case):
    _, _, data, right = case
    output, verdict = mend(data, bom="remove")
    outcome = "refused" if output is None else "exact" if output == right.encode() else "wrong"
    return outcome, verdict.sentence, by_peers(data) == right


def by_peers(data):
    text = data.decode(chardet.detect(data, compat_names=False)["encoding"] or "latin-1", "replace")
    return "".join(map(ftfy.fix_encoding, text.splitlines(keepends=True))).replace("\ufeff", "")


def damaged(title, texts, arguments, *, rows):
    cases = [
        (kind, language, data, right)
        for language in sorted(texts)
        for round_ in range(1 if rows > 1 else 3)
        for kind, data, right in damages(
            language, texts, random.Random(f"{language} {arguments.seed} {round_}"), rows
        )
    ]
    kinds = defaultdict(Counter)
    with Pool() as pool:
        for case, (outcome, sentence, peers) in zip(cases, pool.imap(outcome_of, cases, 8), strict=True):
            for key in ("all", case[0]):
                kinds[key].update(["files", outcome] + ["peers"] * peers)
            if arguments.misses and outcome != "exact" and (rows > 1 or outcome == "wrong"):
                print(" ", outcome, *case[:2], repr(case[3][:40]), sentence[:200])
    worst = min(kinds, key=lambda kind: kinds[kind]["exact"] / kinds[kind]["files"])
    for key in kinds if arguments.kinds else ("all", worst):
        name = title if key == "all" else f"- {key}"
        row(name, *(kinds[key][each] for each in ("files", *OUTCOMES, "peers")))


def alarm_at(case):
    name, text = case
    data = text.encode()
    output, verdict = mend(data, name)
    is_changed = output != data or report(data, name=name).index.counts["mojibake"]
    return verdict.sentence if is_changed else None, "\n".join(
        map(ftfy.fix_encoding, text.split("\n"))
    ) != text


def clean(title, cases):
    """Every alarm is printed, since real text holds some real mojibake."""
    with Pool() as pool:
        results = pool.map(alarm_at, cases, 8)
    for (name, text), (alarm, _) in zip(cases, results, strict=True):
        if alarm:
            print(" ", name, repr(text[:40]), alarm[:200])
    row(title, len(cases), sum(bool(ours) for ours, _ in results), sum(theirs for _, theirs in results))


def language_samples(is_tuning):
    """Google Fonts' sample texts, mostly from the Universal Declaration of Human Rights."""
    for name, language in sorted(gflanguages.LoadLanguages().items()):
        lines = [line for _, text in language.sample_text.ListFields() for line in text.splitlines()]
        lines = [line for line in dict.fromkeys(lines) if len(line) >= 12]
        if (zlib.crc32(name.encode()) % 2 == 0) == is_tuning and not "".join(lines).isascii():
            yield name, lines


def source_files(is_tuning):
    roots = [Path(sysconfig.get_path("stdlib"))] if is_tuning else map(sources.package, PROGRAMS.split())
    paths = (path for root in (ROOT / "core", ROOT / "tui", *roots) for path in sorted(root.rglob("*")))
    for path in (path for path in paths if path.suffix in SOURCE_SUFFIXES):
        data = path.read_bytes() if path.is_file() else b""
        if not data.isascii() and data.decode(errors="ignore").encode() == data:
            yield str(path), data.decode()


def ftfy_cases(directory, arguments):
    heading("ftfy's cases", "Count", "Right", "Stopped", "Left alone", "Otherwise changed", "ftfy right")
    tallies = defaultdict(Counter)
    for path in sorted(directory.glob("*.json")):
        for case in json.loads(path.read_bytes()):
            original, expected = case["original"], case.get("fixed-encoding", case["fixed"])
            output, verdict = mend(original.encode(errors="surrogatepass"))
            text = None if output is None else output.decode()
            outcome = {None: "stopped", original: "alone", expected: "right"}.get(text, "other")
            tally = tallies[f"{path.stem}, to {'keep' if original == expected else 'repair'}"]
            tally.update(["cases", outcome] + ["ftfy"] * (ftfy.fix_encoding(original) == expected))
            if arguments.misses and outcome != "right":
                print(
                    " ",
                    path.stem,
                    outcome,
                    repr(original[:60]),
                    repr(text and text[:60]),
                    verdict.sentence[:110],
                )
    for name, tally in sorted(tallies.items()):
        counts = (tally[key] for key in ("cases", "right", "stopped", "alone", "other", "ftfy"))
        row(name, *counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["files", "lines", "languages", "code"])
    parser.add_argument("--ftfy-cases", type=Path, metavar="DIR", help="ftfy's tests/test-cases")
    parser.add_argument("--tuning", action="store_true", help="use the sources that are set aside for tuning")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--kinds", action="store_true", help="a row for each kind of damage, not only the worst"
    )
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    parts = set(arguments.parts)
    if parts & {"files", "lines"}:
        heading("Damaged", "Files", "Exact", "Refused", "Wrong", "chardet and ftfy exact")
        for name, packages in (TUNING if arguments.tuning else HELD_OUT).items():
            for part, rows in {"files": 24, "lines": 1}.items():
                if part in parts:
                    damaged(f"{name}, {part}", texts_of(packages), arguments, rows=rows)
    if parts & {"languages", "code"}:
        heading("Clean", "Count", "Alarms or changes", "Changed by ftfy")
    if "languages" in parts:
        samples = list(language_samples(arguments.tuning))
        clean("languages", [(name, "\n".join(lines)) for name, lines in samples])
        clean("their single lines", [(name, line) for name, lines in samples for line in lines])
    if "code" in parts:
        clean("source files", list(source_files(arguments.tuning)))
    if arguments.ftfy_cases:
        ftfy_cases(arguments.ftfy_cases, arguments)


if __name__ == "__main__":
    main()
