"""`mend` and `fix_text`, beside ftfy and a plain `convert`."""

import random

from tests.accuracy import sources
from tests.accuracy.damage import PAGES
from tests.benchmarks.texts import lines, text
from tests.benchmarks.timing import heading, python
from tests.support import COMMAND, damage

_BY_LINE = """import ftfy
with open(sys.argv[1], encoding="utf-8") as source, open(sys.argv[2], "w", encoding="utf-8") as output:
    output.writelines(map(ftfy.fix_encoding, source))"""
# None of these has guided the quick ways of `fix_text`.
_CATALOGUES = (
    "gimp-data wesnoth-1.16-utbs wesnoth-1.16-httt coreutils libc-l10n libglib2.0-data libgtk-3-common"
)
_VALUES, _LONGEST_VALUE = 100_000, 40


def mend(bench):
    heading()
    files, write = bench.files, ["-o", bench.ours]
    for size in (20, 200):
        path = files.repeated("misread.txt", damage(text("Russian"), ["cp1252"]).encode(), size)
        peer, runs = {"ftfy by line": python(_BY_LINE, path, bench.theirs)}, 1 if size > 20 else None
        bench.row(
            f"mend, {path.stat().st_size / 1e6:.0f} MB of misread Russian",
            ["mend", *write, path],
            peer,
            runs=runs,
        )
        _require_restored(bench.ours, text("Russian"))
        if size == 20:
            bench.row("… --fix mojibake", ["convert", "--fix", "mojibake", *write, path], peer)
            code = "import mojiscope, pathlib; mojiscope.mend(pathlib.Path(sys.argv[1]), output=sys.argv[2])"
            bench.compare("… in Python, on one core", python(code, path, bench.ours), peer)
        files.clear()
    for language in ("German", "Russian"):
        sparse = (
            line if number % 100 else damage(line, ["cp1252"]) for number, line in enumerate(lines(language))
        )
        path = files.repeated("sparse.txt", "".join(sparse).encode(), 256)
        peer = {"our convert": [COMMAND, "convert", "-o", bench.theirs, path]}
        bench.row(f"mend, 256 MiB of {language}, 1 line in 100 misread", ["mend", *write, path], peer)
        files.clear()
    path = files.folder / "small.txt"
    path.write_text("".join(lines("French", "cp1252")[:50]), "cp1252")
    peer = {"chardetect": [COMMAND.replace("mojiscope", "chardetect"), path]}
    bench.row("mend, 50 lines of windows-1252", ["mend", *write, path], peer, runs=11)


def _require_restored(path, original):
    data, piece = path.read_bytes(), original.encode()
    assert data == piece * (len(data) // len(piece))


def values(bench):
    heading()
    for title, locales in (("23 languages", PAGES), ("German, French and Spanish", ("de", "fr", "es"))):
        messages = {
            one
            for name in _CATALOGUES.split()
            for locale in locales
            for one in sources.raw_messages(name, locale)
        }
        short = sorted(one for one in messages if len(one) <= _LONGEST_VALUE and not one.isascii())
        rng = random.Random(bench.files.seed)
        chosen = rng.sample(short, _VALUES) if len(short) >= _VALUES else rng.choices(short, k=_VALUES)
        for kind, chain in (("clean", []), ("misread", ["cp1252"])):
            path = bench.files.folder / kind
            path.write_text(damage("\0".join(chosen), chain), "utf-8")
            read = "open(sys.argv[1], encoding='utf-8').read().split('\\0')"
            ours, theirs = (
                python(f"import {module}; list(map({module}.{function}, {read}))", path)
                for module, function in (("mojiscope", "fix_text"), ("ftfy", "fix_encoding"))
            )
            bench.compare(
                f"fix_text, {len(set(chosen)):,} distinct values, {title}, {kind}", ours, {"ftfy": theirs}
            )
