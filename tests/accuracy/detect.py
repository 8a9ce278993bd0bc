"""Counts wrong first choices, ours beside chardet's: python -m tests.accuracy.detect [--corpus DIR]"""

import argparse
import functools
from multiprocessing import Pool
from pathlib import Path

import chardet

from mojiscope.charsets.aliases import resolve
from mojiscope.diagnose.candidates import suggest
from mojiscope.document.source import Source
from tests.accuracy import samples
from tests.support import report as report_of

TUNING = {"Tux Paint messages": samples.messages("tuxpaint-data"), "Place-name rows": samples.place_rows}
HELD_OUT = {
    "Wesnoth dialogue": samples.messages("wesnoth-1.16-utbs"),
    "GIMP messages": samples.messages("gimp-data"),
    "Faker address rows": samples.address_rows,
}
COUNT_BY_SIZE = {32: 4, 64: 4, 1024: 2, 8192: 1}


def our_choice(data):
    candidates = suggest(Source("sample", data)).candidates
    if not candidates:
        return None
    charset = candidates[0].charset
    # The samples are made by Python's codecs, so a variant that Python lacks must not pass for its codec.
    return charset.codec if resolve(charset.codec).charset == charset else charset.name


def chardet_choice(data):
    return chardet.detect(data, compat_names=False)["encoding"]


def is_right(sample, codec):
    text = samples.read(sample.data, codec) if codec else None
    truth = samples.read(sample.data, sample.codec)
    return text is not None and text.removeprefix("\ufeff") == truth.removeprefix("\ufeff")


def describe_miss(sample, choice):
    truth, guess = (
        (samples.read(sample.data, codec or "latin-1") or "").split() for codec in (sample.codec, choice)
    )
    differing = [(right, wrong) for right, wrong in zip(truth, guess, strict=False) if right != wrong]
    choice = choice or report_of(sample.data).verdict.diagnosis.value
    return f"  {sample.label} {sample.codec} read as {choice}: {differing[:3]}"[:160]


def judged(sample):
    choice = our_choice(sample.data)
    return None if is_right(sample, choice) else describe_miss(sample, choice), is_right(
        sample, chardet_choice(sample.data)
    )


def report(title, cases, show_misses):
    with Pool() as pool:
        results = pool.map(judged, list(cases), 4)
    misses = [miss for miss, _ in results if miss]
    if show_misses:
        print(*misses, sep="\n")
    print(
        f"| {title} | {len(results)} | {sum(not theirs for _, theirs in results)} | {len(misses)} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpus", type=Path, nargs="*", default=[], help="a directory of files with a manifest.tsv"
    )
    parser.add_argument("--tuning", action="store_true", help="use the sources that are set aside for tuning")
    parser.add_argument("--misses", action="store_true", help="list our misses")
    arguments = parser.parse_args()
    print("| Samples | Count | chardet misses | Our misses |\n|---|--:|--:|--:|")
    for corpus in arguments.corpus:
        report(f"{corpus.name} corpus", samples.corpus(corpus), arguments.misses)
    for name, source in (TUNING if arguments.tuning else HELD_OUT).items():
        cached = functools.cache(source)
        for size, count in COUNT_BY_SIZE.items():
            report(f"{name}, {size} B", samples.generate(cached, size, count), arguments.misses)


if __name__ == "__main__":
    main()
