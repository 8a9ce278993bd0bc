"""Real text in many languages, out of Debian packages that are unpacked into a cache."""

import functools
import gettext
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

CACHE = Path(tempfile.gettempdir()) / "mojiscope-texts"

_MARKUP = re.compile(r"\{\{[^{}]*\}\}|\[\[[^\]]*\]\]|<[^>]*>|https?://\S+|&\w+;|[$%][\w$.]+|^\S*\^|^\?\w+:")
# What people type where a legacy encoding lacks the proper letter.
LEGACY_SPELLINGS = {"ro": str.maketrans("șțȘȚ", "şţŞŢ"), "fa": str.maketrans("ی", "ي")}


def package(name):
    """The directory that holds a Debian package's files. Nothing is installed."""
    directory = CACHE / name
    if not directory.exists():
        CACHE.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", name], cwd=CACHE, check=True)
        subprocess.run(["dpkg", "-x", max(CACHE.glob(f"{name}_*.deb")), directory], check=True)
    return directory


def _plain(message):
    return " ".join(_MARKUP.sub(" ", message).replace("_", "").split())


def catalogues(name, locale):
    """A package's messages without their markup."""
    return list(map(_plain, raw_messages(name, locale)))


def raw_messages(name, locale):
    """The translated messages of a package's gettext catalogues; for "en", the originals."""
    messages = []
    for path in sorted(package(name).glob(f"**/{'de' if locale == 'en' else locale}/LC_MESSAGES/*.mo")):
        try:
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)._catalog  # there is no public way to list them
        except UnicodeDecodeError, IndexError:
            continue  # gettext refuses a catalogue whose header is malformed
        pairs = [pair for pair in catalogue.items() if pair[0] and isinstance(pair[0], str)]
        messages += [key if locale == "en" else value for key, value in pairs if key != value]
    return [message.rpartition("\x04")[2] for message in messages]


def cldr(locale):
    """Names of places, languages, units and everyday things."""
    code = {"zh_CN": "zh", "zh_TW": "zh_Hant", "nb": "no"}.get(locale, locale)
    common = package("unicode-cldr-core") / "usr/share/unicode/cldr/common"
    paths = (common / part / f"{code}.xml" for part in ("main", "annotations", "subdivisions"))
    tags = {
        "annotation",
        "subdivision",
        "language",
        "territory",
        "exemplarCity",
        "displayName",
        "month",
        "day",
    }
    elements = (each for path in paths if path.exists() for each in ElementTree.parse(path).iter())
    return [each.text for each in elements if each.tag in tags and each.text]


_MEDIAWIKI_CODES = {"zh_CN": "zh-hans", "zh_TW": "zh-hant", "sr": "sr-ec", "kk": "kk-cyrl", "tg": "tg-cyrl"}


@functools.cache
def _mediawiki_files():
    files = defaultdict(list)
    for path in sorted(package("mediawiki").glob("**/i18n/**/*.json")):
        # The API's help is mostly English identifiers.
        if "api" not in path.parts:
            files[path.stem].append(path)
    return files


def mediawiki(locale):
    files = (
        json.loads(path.read_bytes()) for path in _mediawiki_files()[_MEDIAWIKI_CODES.get(locale, locale)]
    )
    return [_plain(value) for file in files for value in file.values() if isinstance(value, str)]


def handbook(locale):
    """The paragraphs of the Debian Administrator's Handbook that have been translated."""

    def paragraphs(pattern):
        pages = sorted(package("debian-handbook").glob(f"usr/share/doc/*/html/{pattern}/*.html"))
        found = (re.findall(r'(?s)<div class="para">(.*?)</div>', page.read_text("utf-8")) for page in pages)
        return [_plain(paragraph) for page in found for paragraph in page]

    if (
        not (own := paragraphs(locale.replace("_", "-") if "_" in locale else f"{locale}-*"))
        or locale == "en"
    ):
        return own
    # An untranslated paragraph still has translated cross-references.
    return [paragraph for paragraph in own if not re.search(r"\b(?:the|and|with|that)\b", paragraph)]


def training_text(locale):
    return [*mediawiki(locale), *cldr(locale), *catalogues("freeciv-data", locale), *handbook(locale)]


def other_locales(named):
    """Those of the training sources, less the named ones and their regional forms."""
    main = package("unicode-cldr-core") / "usr/share/unicode/cldr/common/main"
    codes = {*_mediawiki_files(), *(path.stem for path in main.glob("*.xml") if "_" not in path.stem)}
    taken = {*(locale.split("_")[0] for locale in named), "qqq", "root", "no"}
    return sorted(code for code in codes if code.split("-")[0] not in taken)
