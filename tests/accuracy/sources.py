"""Real text in many languages, out of Debian packages that are unpacked into a cache."""

import gettext
import json
import re
import subprocess
import tempfile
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
    """The translated messages of a package's gettext catalogues; for "en", the originals."""
    messages = []
    for path in sorted(package(name).glob(f"**/{'de' if locale == 'en' else locale}/LC_MESSAGES/*.mo")):
        try:
            with path.open("rb") as file:
                catalogue = gettext.GNUTranslations(file)._catalog  # there is no public way to list them
        except (UnicodeDecodeError, IndexError):
            continue  # gettext refuses a catalogue whose header is malformed
        pairs = [pair for pair in catalogue.items() if pair[0] and isinstance(pair[0], str)]
        messages += [key if locale == "en" else value for key, value in pairs if key != value]
    return [_plain(message.rpartition("\x04")[2]) for message in messages]


def mediawiki(locale):
    code = {"zh_CN": "zh-hans", "zh_TW": "zh-hant", "sr": "sr-ec", "kk": "kk-cyrl", "tg": "tg-cyrl"}
    paths = sorted(package("mediawiki").glob(f"**/i18n/**/{code.get(locale, locale)}.json"))
    # The API's help is mostly English identifiers.
    files = (json.loads(path.read_bytes()) for path in paths if "api" not in path.parts)
    return [_plain(value) for file in files for value in file.values() if isinstance(value, str)]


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
