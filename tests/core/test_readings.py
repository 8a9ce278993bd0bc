import base64
import random

import ebcdic  # noqa: F401
import pytest

from mojiscope.charsets.decoders import decoder_for
from mojiscope.diagnose.candidates import suggest
from mojiscope.document.source import Source
from tests.support import mend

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


def candidates(data):
    return suggest(Source("test", data)).candidates


def first_reading(data):
    return decoder_for(candidates(data)[0].charset).decode(data)


@pytest.mark.parametrize(
    ("language", "text", "codec"),
    [(language, text, codec) for language, text, codecs in SENTENCES for codec in codecs.split()],
    ids=lambda value: value if value.isascii() else "",
)
def test_a_sentence_is_read_rightly_and_its_language_named(language, text, codec):
    data = text.encode(codec)
    assert first_reading(data) == text
    output, verdict = mend(data, insist=True)
    assert output.decode() == text
    if data.count(b" ") == text.count(" ") and not data.isascii() and "utf" not in codec:
        assert verdict.sentence.removeprefix("Perhaps ").startswith(language)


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
    assert candidates(text.encode("cp1252"))[0].charset.name == "windows-1252"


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


def test_a_character_cut_off_at_the_end_keeps_the_reading():
    data = JAPANESE.encode("shift_jis")[:-1]
    assert mend(data)[0] is None
    assert mend(data, invalid="replace")[0].decode() == JAPANESE[:-1] + "\ufffd"


def test_encodings_that_read_alike_are_one_candidate():
    first = candidates(b"caf\xe9 cr\xe8me")[0]
    assert first.charset.name == "windows-1252"
    assert {"iso-8859-1", "iso-8859-15"} <= {twin.name for twin in first.same_text}


@pytest.mark.parametrize(
    "data", [*(random.Random(size).randbytes(size) for size in (64, 1024, 32768))], ids=len
)
def test_random_bytes_are_never_mended(data):
    output, verdict = mend(data, invalid="replace")
    assert output is None
    assert verdict.confidence == "unsure"


def test_a_few_bad_bytes_are_told_from_text_that_no_reading_explains():
    sentence = "Le café de la rue était fermé ".encode()
    assert (
        "No reading gives good text"
        in mend(sentence * 3 + b"ab\x81cd ab\x8dcd ab\x8fcd ab\x90cd\n")[1].sentence
    )
    assert "No reading" not in mend((sentence + b"\n") * 30 + b"ab\x81cd\n")[1].sentence
