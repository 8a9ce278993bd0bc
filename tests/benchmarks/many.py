"""Trees and packed files, beside their peers. The trees are Debian's own, and Python's library."""

import gzip
import shutil
from pathlib import Path

from tests.benchmarks.timing import heading
from tests.support import COMMAND

_CHARDETECT = Path(COMMAND).with_name("chardetect")


def many(bench, pages, library):
    heading()
    trees = {"/usr/include": None, "/usr/share/doc": None, "Python's library": library}
    for name, tree in trees.items():
        peer = {"find, isutf8": f"find {tree or name} -type f -exec isutf8 {{}} +"}
        bench.row(f"check {name}", ["check", tree or name], peer, status=None)
    if pages:
        files = sorted(path for path in pages.glob("*/*") if path.is_file())
        bench.row(
            f"detect, {len(files)} web pages", ["detect", *files], {"chardetect": [_CHARDETECT, *files]}
        )
    _mend_tutors(bench)
    packed = bench.files.folder / "packed.gz"
    packed.write_bytes(gzip.compress(bench.files.prose("German", 128).read_bytes(), 1))
    peer = {"zcat, isutf8": f"zcat {packed} | isutf8"}
    bench.row("check -z --level error, 128 MiB", ["check", "-z", "--level", "error", packed], peer)


def _mend_tutors(bench):
    folder = bench.files.folder / "tutor"
    folder.mkdir()
    for path in next(Path("/usr/share/vim").glob("vim*/tutor")).glob("tutor.*"):
        if "\ufffd" in path.read_text("utf-8", "replace"):
            shutil.copy(path, folder)
    each = f'for file in {folder}/*; do iconv -f "$({_CHARDETECT} --minimal $file)" -t utf-8 $file; done'
    once = f"{_CHARDETECT} {folder}/* | while read -r file name rest; do iconv -f $name -t utf-8 ${{file%:}}; done"
    words, count = ["mend", "--dry-run", folder], len(list(folder.iterdir()))
    bench.row(
        f"mend --dry-run, vim's {count} legacy tutors", words, {"chardetect, iconv on each": each}, None
    )
    bench.row("… against one chardetect for all", words, {"chardetect, iconv": once}, None)
