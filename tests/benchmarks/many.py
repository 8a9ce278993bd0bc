"""Trees, packed files, streams and the Python functions, beside their peers. The trees are Debian's own."""

import gzip
import shutil
import sys
from pathlib import Path

from tests.benchmarks.commands import heading
from tests.support import COMMAND

_VALUES = """import sys
values = open(sys.argv[1], encoding="utf-8").read().split("\\n")
"""


def many(bench):
    heading()
    for tree in ("/usr/include", "/usr/share/doc"):
        peer = {"find, isutf8": f"find {tree} -type f -exec isutf8 {{}} +"}
        bench.row(f"check {tree}", ["check", tree], peer, 0, status=None)
    tutors = bench.files.folder / "tutor"
    shutil.copytree(next(Path("/usr/share/vim").glob("vim*/tutor")), tutors)
    chardetect = Path(COMMAND).with_name("chardetect")
    peer = {"chardetect": [chardetect, *sorted(tutors.iterdir())]}
    bench.row("mend --dry-run, vim's tutors", ["mend", "--dry-run", tutors], peer, 0, status=None)

    path = bench.files.prose("latin", 256, "cp1252")
    peer = {"iconv": ["iconv", "-f", "cp1252", "-t", "utf-8", path]}
    bench.row("convert --stream, 256 MiB", ["convert", "--stream", "-f", "cp1252", path], peer, 0)
    packed = bench.files.folder / "packed.gz"
    packed.write_bytes(gzip.compress(bench.files.prose("latin", 128).read_bytes(), 1))
    peer = {"zcat, isutf8": f"zcat {packed} | isutf8"}
    bench.row("check -z, 128 MiB", ["check", "-z", "--level", "error", packed], peer, 0)

    words = {
        word
        for one in tutors.glob("*.utf-8")
        for word in one.read_text("utf-8").split()
        if not word.isascii()
    }
    for kind, codec in (("clean", "utf-8"), ("misread", "latin-1")):
        values = bench.files.folder / kind
        values.write_text("\n".join(word.encode().decode(codec) for word in sorted(words)[::4]), "utf-8")
        ours, theirs = (
            [
                sys.executable,
                "-c",
                f"{_VALUES}import {module}; list(map({module}.{function}, values))",
                values,
            ]
            for module, function in (("mojiscope", "fix_text"), ("ftfy", "fix_encoding"))
        )
        bench.compare(f"fix_text, {len(words) // 4:,} {kind} words", ours, {"ftfy": theirs}, 0)
