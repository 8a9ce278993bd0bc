import base64
import random
import subprocess
import sys

import ebcdic  # noqa: F401
import pytest

from mojiscope.charsets.table import CHARSETS
from mojiscope.diagnose.suggest.ranking import rank

EVERY = list(CHARSETS.values())
RUSSIAN = "Завтра утром мы поедем к бабушке и привезём ей свежих яблок."
POLISH = "Wczoraj śnieg zasypał całą drogę, więc zostaliśmy w domu."
JAPANESE = "明日の朝、駅の近くで友達と会う予定です。"
SENTENCES = [
    ("Russian", RUSSIAN, "cp1251 koi8-r cp866 iso8859-5 mac-cyrillic cp855 utf-16-le cp1025"),
    ("Polish", POLISH, "cp1250 iso8859-2 cp852 mac-latin2"),
    ("Japanese", JAPANESE, "shift_jis euc_jp iso2022_jp utf-16-be utf-32-le"),
    ("French", "Le garçon a déjà préparé du thé près de la fenêtre.", "cp1252 mac-roman cp850 cp297"),
    ("German", "Für die größeren Äpfel müssen wir später zurückkommen.", "cp1252 cp437 cp273"),
    ("Czech", "Příští týden půjdeme s dětmi na výlet k řece.", "cp1250 cp852"),
    ("Turkish", "Yarın sabah çocuklarla birlikte dağa çıkacağız.", "cp1254 cp857"),
    ("Lithuanian", "Rytoj važiuosime į kaimą aplankyti senelių.", "cp1257 iso8859-4"),
    ("Greek", "Αύριο το πρωί θα πάμε στην αγορά για ψωμί.", "cp1253 cp737"),
    ("Hebrew", "מחר בבוקר נלך לשוק ונקנה לחם טרי.", "cp1255 cp862"),
    ("Arabic", "سنذهب غدا إلى السوق لشراء الخبز.", "cp1256 iso8859-6"),
    ("Thai", "พรุ่งนี้เราจะไปตลาดเพื่อซื้อผลไม้", "cp874"),
    ("Chinese", "我们明天早上去市场买一些水果。", "gbk"),
    ("Traditional Chinese", "我們明天早上去市場買一些水果。", "big5"),
    ("Korean", "내일 아침에 시장에 가서 과일을 살 거예요.", "euc_kr johab iso2022_kr"),
]


def first_reading(sample):
    return sample.decode(rank(sample, EVERY)[0].charset.codec)


@pytest.mark.parametrize(
    ("language", "text", "codec"),
    [(language, text, codec) for language, text, codecs in SENTENCES for codec in codecs.split()],
    ids=lambda value: value if value.isascii() else "",
)
def test_a_sentence_is_read_rightly_and_its_language_named(language, text, codec):
    best = rank(text.encode(codec), EVERY)[0]
    assert text.encode(codec).decode(best.charset.codec) == text
    assert best.language == language


@pytest.mark.parametrize(
    "text",
    [
        "café",
        "it’s “fine”",
        "20°C",
        "£5",
        "€",
        "½ cup of sugar",
        "5 µm ± 2",
        "Acme™ © 2019–2020",
        "1,José,Müller\n2,Søren,François\n",
        "SÃO PAULO",
        base64.b64encode(random.Random(0).randbytes(240)).decode() + " é",
    ],
)
def test_western_scraps_are_windows_1252(text):
    assert rank(text.encode("cp1252"), EVERY)[0].charset.name == "windows-1252"


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (RUSSIAN.upper(), "cp1251"),
        (RUSSIAN.upper(), "koi8-r"),
        ("INSERT INTO users VALUES (7, 'Иванов', 'Москва');", "cp1251"),
        ('<td class="city">Łódź</td>', "cp1250"),
        ("┌──────┐\n│ Menu │\n└──────┘\n", "cp437"),
        ("שָׁלוֹם לְכֻלָּם, בֹּקֶר טוֹב " * 5, "cp1255"),
        ("TOTAL DUE 00125", "cp037"),
        ("plain words", "utf-16-le"),
        ("x = 1\n" * 500 + JAPANESE, "iso2022_jp"),
        (JAPANESE * 300, "cp932"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_text_that_is_not_plain_prose(text, codec):
    assert first_reading(text.encode(codec)) == text


def test_one_late_byte_settles_a_long_sample():
    rows = "".join(f"{number},réglé{number}\n" for number in range(1500))
    text = rows + "mon cœur et ma sœur\n"
    assert first_reading(text.encode("iso8859-15")) == text


def test_a_character_cut_off_at_the_end_is_forgiven():
    assert rank(JAPANESE.encode("shift_jis")[:-1], EVERY)[0].charset.name == "shift_jis"


def test_charsets_that_read_alike_tie_in_the_order_given():
    names = ["iso-8859-15", "windows-1252", "iso-8859-1"]
    ranking = rank(b"caf\xe9", [CHARSETS[name] for name in names])
    assert [each.charset.name for each in ranking] == names
    assert len({each.score for each in ranking}) == 1


def test_scores_fall():
    scores = [each.score for each in rank(POLISH.encode("cp1250"), EVERY)]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > scores[-1]


def test_charsets_that_cannot_decode_are_dropped():
    candidates = [CHARSETS[name] for name in ("utf-8", "us-ascii", "utf-32le", "windows-1252")]
    assert [each.charset.name for each in rank(b"\xe9t\xe9", candidates)] == ["windows-1252"]


@pytest.mark.parametrize("size", [0, 64, 1024, 32768])
def test_random_bytes_are_not_text(size):
    assert rank(random.Random(size).randbytes(size), EVERY) == []


def test_zeros_are_not_text():
    assert rank(bytes(1000), EVERY) == []


@pytest.mark.parametrize(("sample", "is_loaded"), [(RUSSIAN.encode("cp1251"), False), (b"\xe8", True)])
def test_chardet_is_loaded_only_for_a_close_call(sample, is_loaded):
    script = f"""
import sys
from mojiscope.charsets.table import CHARSETS
from mojiscope.diagnose.suggest.ranking import rank
rank({sample!r}, list(CHARSETS.values()))
print("chardet" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == str(is_loaded)
