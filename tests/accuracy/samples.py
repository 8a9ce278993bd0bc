"""Seeded samples in known encodings, made from text that the model was not trained on."""

import codecs
import csv
import json
import random
import unicodedata
from pathlib import Path
from typing import NamedTuple

import ebcdic  # noqa: F401

from tests.accuracy import sources

# Each language with the encodings that it is met in, the most usual first.
_WESTERN = "cp1252 iso8859-15 mac-roman cp850"
_CENTRAL = "cp1250 iso8859-2 cp852 mac-latin2"
_BALTIC = "cp1257 iso8859-13 iso8859-4 cp775"
ENCODINGS = {
    **dict.fromkeys(["fr_FR", "es_ES", "it_IT", "pt_BR", "nl_NL", "sv_SE", "da_DK", "fi_FI"], _WESTERN),
    **dict.fromkeys(["pl_PL", "cs_CZ", "sk_SK", "hu_HU", "hr_HR", "sl_SI"], _CENTRAL),
    **dict.fromkeys(["lt_LT", "lv_LV", "et_EE"], _BALTIC),
    "en_US": "cp1252 mac-roman utf-16-le cp037",
    "de_DE": f"{_WESTERN} cp273",
    "ro_RO": "cp1250 iso8859-2 iso8859-16",
    "tr_TR": "cp1254 iso8859-9 cp857",
    "ru_RU": "cp1251 koi8-r cp866 iso8859-5 mac-cyrillic utf-16-le",
    "uk_UA": "cp1251 koi8-u",
    "bg_BG": "cp1251 iso8859-5",
    "el_GR": "cp1253 iso8859-7 cp737",
    "he_IL": "cp1255 iso8859-8 cp862",
    "ar_AA": "cp1256 iso8859-6 cp720",
    "th_TH": "cp874",
    "vi_VN": "cp1258",
    "ja_JP": "cp932 euc_jp iso2022_jp utf-16-be",
    "zh_CN": "gbk utf-16-le",
    "zh_TW": "cp950",
    "ko_KR": "cp949 johab",
}
_VIETNAMESE_TONES = "\u0300\u0301\u0303\u0309\u0323"


class Sample(NamedTuple):
    label: str
    data: bytes
    codec: str


def read(data, codec):
    """The text, less a character cut off at the end; None if the codec refuses it."""
    try:
        return codecs.getincrementaldecoder(codec)().decode(data)
    except UnicodeError, LookupError:
        return None


def messages(package):
    def lines(locale):
        return sources.catalogues(package, locale) or sources.catalogues(package, locale[:2])

    return lambda locale: lines("en" if locale == "en_US" else locale)


def place_rows(locale):
    path = sources.package("iso-codes") / "usr/share/iso-codes/json/iso_3166-2.json"
    places = [each for each in json.loads(path.read_bytes())["3166-2"] if each["code"][:2] == locale[3:]]
    return [f"{each['code']};{each['name']};{each['type']}" for each in places]


def address_rows(locale):
    from faker import Faker

    fake = Faker(locale)
    fake.seed_instance(0)
    return [
        f"{row},{fake.name()},{fake.street_address()},{fake.city()}".replace("\n", " ") for row in range(400)
    ]


def _with_separate_tones(character):
    """Windows-1258 writes most tones as combining marks."""
    if character.encode("cp1258", "ignore"):
        return character
    parts = unicodedata.normalize("NFD", character)
    base = "".join(part for part in parts if part not in _VIETNAMESE_TONES)
    return unicodedata.normalize("NFC", base) + "".join(part for part in parts if part in _VIETNAMESE_TONES)


def _encodable(lines, locale, codec):
    for line in lines:
        if codec == "cp1258":
            line = "".join(map(_with_separate_tones, line))
        elif codec != "iso8859-16":
            line = line.translate(sources.LEGACY_SPELLINGS.get(locale[:2], {}))
        if line and line.encode(codec, "ignore").decode(codec) == line:
            yield line


def _cut(lines, codec, size, chance):
    """About `size` bytes from a random line on, one time in ten in capitals."""
    start = chance.randrange(len(lines))
    text = "\n".join(lines[start : start + size // 8])[:size]
    if chance.random() < 0.1:
        text = text.upper()
    while (excess := len(text.encode(codec, "ignore")) - size) > 0:
        text = text[: -max(excess // 4, 1)]
    return text.encode(codec, "ignore")


def _needs_detection(data):
    """ASCII and UTF-8 are settled before any ranking."""
    return read(data, "utf-8") is None or b"\0" in data or b"\x1b" in data


def generate(source, size, count):
    """Up to `count` samples for each language and encoding, and three times that for its usual one."""
    for locale, names in ENCODINGS.items():
        text = source(locale)
        for position, codec in enumerate(names.split()):
            lines = list(_encodable(text, locale, codec))
            chance = random.Random(f"{locale} {codec} {size}")
            cuts = dict.fromkeys(_cut(lines, codec, size, chance) for _ in range(20 * count) if lines)
            usable = [data for data in cuts if len(data) > size * 0.9 and _needs_detection(data)]
            yield from (Sample(locale, data, codec) for data in usable[: count if position else 3 * count])


def corpus(directory: Path):
    """The files of a directory whose manifest.tsv has the columns path and encoding."""
    with (directory / "manifest.tsv").open(newline="") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            yield Sample(row["path"], (directory / row["path"]).read_bytes(), row["encoding"])
