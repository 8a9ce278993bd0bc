"""Times mojiscope beside its peers. Needs 5 GB in the temporary directory."""

import argparse
import platform
import sysconfig
import tempfile
from functools import partial
from pathlib import Path

from mojiscope.system.parallel import core_count
from tests.benchmarks import commands, many, mending, screen
from tests.benchmarks.texts import Files
from tests.benchmarks.timing import Bench

parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
parser.add_argument(
    "parts", nargs="*", help="check, convert, mend, values, growth, many, screen (default: all)"
)
parser.add_argument("--hexabyte", help="the hexabyte command, installed in a venv of its own")
parser.add_argument("--pages", type=Path, help="the tests folder of chardet 5.2's source archive")
parser.add_argument("--library", default=sysconfig.get_path("stdlib"), help="a Python library to check")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--scale", type=float, default=1, help="multiplies the size of every large file")
options = parser.parse_args()

parts = {
    part.__name__: part
    for part in (commands.check, commands.convert, mending.mend, mending.values, commands.growth)
}
parts["many"] = partial(many.many, pages=options.pages, library=options.library)
parts["screen"] = partial(screen.screen, hexabyte=options.hexabyte)
print(f"Python {platform.python_version()}, {core_count()} cores, seed {options.seed}")
for name in options.parts or parts:
    with tempfile.TemporaryDirectory() as folder:
        parts[name](Bench(Files(Path(folder), options.seed, options.scale), options.runs))
