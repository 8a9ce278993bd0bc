"""Real text: the translations and manual pages in Debian's packages, repeated to the size that is wanted."""

import functools
import gzip
import random

from tests.accuracy import sources

_CATALOGUES = (
    "coreutils libc-l10n gnupg-l10n libglib2.0-data aptitude-common gimp-data vlc-l10n tuxpaint-data "
    "wesnoth-1.16-data wesnoth-1.16-httt wesnoth-1.16-utbs"
)
# Each language's locale, and its package of manual pages.
LANGUAGES = {
    "English": ("en", "manpages"),
    "German": ("de", "manpages-de"),
    "French": ("fr", "manpages-fr"),
    "Russian": ("ru", "manpages-ru"),
    "Ukrainian": ("uk", "manpages-uk"),
    "Chinese": ("zh_CN", "manpages-zh"),
    "Japanese": ("ja", "manpages-ja"),
}
_NOISE = 4 << 20


@functools.cache
def lines(language, codec="utf-8"):
    """Each just once, with its line end. Those that the codec cannot hold are left out."""
    locale, manuals = LANGUAGES[language]
    texts = [message for name in _CATALOGUES.split() for message in sources.raw_messages(name, locale)]
    pages = (path for path in sorted(sources.package(manuals).glob("**/man?/*.gz")) if not path.is_symlink())
    texts += (gzip.decompress(path.read_bytes()).decode() for path in pages if "zh_TW" not in path.parts)
    every = dict.fromkeys(line + "\n" for text in texts for line in text.splitlines())
    return [line for line in every if line.encode(codec, "replace").decode(codec) == line]


def text(language, codec="utf-8"):
    return "".join(lines(language, codec))


class Files:
    """Inputs, made when first asked for."""

    def __init__(self, folder, seed, scale):
        self.folder, self.seed, self._scale = folder, seed, scale

    def repeated(self, name, piece, mebibytes, end=b""):
        path = self.folder / name
        if not path.exists():
            with path.open("wb") as file:
                for _ in range(max(round(mebibytes * self._scale * (1 << 20) / len(piece)), 1)):
                    file.write(piece)
                file.write(end)
        return path

    def prose(self, language, mebibytes, codec="utf-8", newline="\n"):
        piece = text(language, codec).replace("\n", newline).encode(codec)
        return self.repeated(f"{language}-{mebibytes}-{codec}-{len(newline)}.txt", piece, mebibytes)

    def noise(self, mebibytes):
        return self.repeated(
            f"noise-{mebibytes}.bin", b"x" + random.Random(self.seed).randbytes(_NOISE), mebibytes
        )

    def clear(self):
        for path in self.folder.iterdir():
            if path.is_file():
                path.unlink()
