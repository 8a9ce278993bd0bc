"""`check` and `convert`, beside their peers on the same files. Outputs must agree."""

import json
import os
import subprocess

from tests.benchmarks.texts import text
from tests.benchmarks.timing import heading, python
from tests.support import COMMAND


def check(bench):
    heading()
    for language in ("English", "German", "Ukrainian", "Chinese"):
        path = bench.files.prose(language, 1024)
        peer = {"isutf8": ["isutf8", path]}
        bench.row(f"check --level error, {language}", ["check", "--level", "error", path], peer)
        (theirs,) = bench.row(f"check, {language}", ["check", path], peer, status=None)
        assert theirs.status == 0
        bench.files.clear()
    for name, path in (
        ("windows-1252", bench.files.prose("German", 256, "cp1252")),
        ("random bytes", bench.files.noise(256)),
    ):
        peer = {"iconv -c": ["iconv", "-c", "-f", "utf-8", "-t", "utf-8", "-o", os.devnull, path]}
        bench.row(f"check, {name}", ["check", path], peer, status=1)
        counted = json.loads(subprocess.run([COMMAND, "check", "--json", path], capture_output=True).stdout)
        data = path.read_bytes()
        invalid = len(data.decode(errors="replace")) - len(data.decode(errors="ignore"))
        assert counted["invalid_sequences"] == invalid
    small = bench.files.folder / "small.txt"
    small.write_text(text("German")[:2000], "utf-8")
    bench.row("check, 2 kB of German", ["check", small], {"bare Python": python("")}, runs=21)


def convert(bench):
    heading()
    for language, source, target in (
        ("German", "cp1252", "utf-8"),
        ("German", "utf-8", "utf-16le"),
        ("German", "utf-16le", "utf-8"),
        ("Chinese", "utf-8", "utf-16le"),
        ("Japanese", "cp932", "utf-8"),
    ):
        path = bench.files.prose(language, 256, source)
        peers = {
            f"{name}, sync": f"{name} -f {source} -t {target} -o {bench.theirs} {path} && sync {bench.theirs}"
            for name in ("uconv", "iconv")
        }
        words = ["convert", "-f", source, "-t", target, "-o", bench.ours, path]
        bench.row(f"{source} → {target}, {language}", words, peers)
        bench.require_same_outputs()
        if source.startswith("cp"):
            ours, theirs = (
                f"cat {path} | {command} -f {source} -t {target} | cat"
                for command in (f"{COMMAND} convert --stream", "iconv")
            )
            bench.compare("… with --stream, between pipes", ours, {"iconv": theirs})
        bench.files.clear()
    path = bench.files.prose("German", 256, "cp1252", newline="\r\n")
    peer = {"dos2unix, sync": f"dos2unix -f -n {path} {bench.theirs} && sync {bench.theirs}"}
    words = ["convert", "-f", "cp1252", "-t", "same", "--newline", "lf", "-o", bench.ours, path]
    bench.row("CRLF → LF, German", words, peer)
    bench.require_same_outputs()
    ours, theirs = (
        f"printf 'caf\\351\\n' | {one} -f cp1252" for one in (f"{COMMAND} convert --stream", "iconv")
    )
    bench.compare("--stream, one line", ours, {"iconv": theirs}, runs=21)


def growth(bench):
    """Work that has no peer, at two sizes: the time should grow no faster than the file."""
    print("\n| Work | 16 MiB, seconds | 160 MiB, seconds | MB |\n|---|--:|--:|--:|")
    german, files = text("German", "cp1252"), bench.files
    lines = german.splitlines(keepends=True)

    def every(step, damage):
        return b"".join(
            damage(line) if number % step == 0 else line.encode() for number, line in enumerate(lines)
        )

    write = f"-o {bench.ours} FILE"
    fixes = {
        "mojibake": lambda line: line.encode().decode("latin-1").encode(),
        "utf16-region": lambda line: line.encode("utf-16-le"),
        "cesu-8": lambda line: b"\xed\xa0\xbd\xed\xb8\x80" + line.encode(),
        "nul,stray-bom,zero-width,bidi-control,odd-space": lambda line: (
            f"\ufeffa\0b\u200b\u202e{line}".encode()
        ),
    }
    works = [
        ("detect, windows-1252", "detect FILE", german.encode("cp1252")),
        ("detect, cp932", "detect FILE", text("Japanese", "cp932").encode("cp932")),
        ("check --level note", "check --level note FILE", text("Russian").encode()),
        ("check, from a pipe", "check - < <(cat FILE)", german.encode()),
        ("check, one enormous line", "check FILE", text("Chinese").replace("\n", "").encode()),
        ("convert, pipe to pipe", "convert -t utf-16le < <(cat FILE) | cat", german.encode()),
        (
            "--fallback, every other line",
            f"convert --fallback cp1252 {write}",
            every(2, lambda line: line.encode("cp1252")),
        ),
        ("--unmappable xml", f"convert -t ascii --unmappable xml {write}", german.encode()),
        ("--normalize nfd", f"convert --normalize nfd {write}", german.encode()),
        *(
            (f"--fix {codes}, 1 line in 100", f"convert --fix {codes} {write}", every(100, damage))
            for codes, damage in fixes.items()
        ),
        ("--fix mojibake, every line", f"convert --fix mojibake {write}", every(1, fixes["mojibake"])),
        ("mend, clean", f"mend {write}", german.encode()),
        ("mend, windows-1252", f"mend {write}", german.encode("cp1252")),
        ("mend, mojibake in 1 line in 100", f"mend {write}", every(100, fixes["mojibake"])),
    ]
    for work, line, piece in works:
        paths = [files.repeated(f"growth-{size}", piece, size) for size in (16, 160)]
        usual, large = bench.race(
            [["bash", "-c", f"{COMMAND} {line.replace('FILE', str(path))}"] for path in paths], runs=1
        )
        assert large.status <= work.startswith("check"), work
        print(f"| {work} | {usual.seconds:.2f} | {large.seconds:.2f} | {large.megabytes:.0f} |", flush=True)
        files.clear()
