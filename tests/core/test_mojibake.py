import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mojiscope.charsets.aliases import resolve
from mojiscope.document.seams import PAGE
from mojiscope.errors import Problem
from mojiscope.history.misreaders import misreader_for
from mojiscope.history.model import parse_histories
from tests.support import convert, damage, found, mend, report

PAGES = [
    "cp1252",
    "latin1",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1257",
    "iso-8859-2",
    "koi8-r",
    "cp437",
    "cp850",
    "cp866",
    "macintosh",
]
SENTENCES = [
    "Le garçon a préféré rester à l’école.",
    "Příliš mnoho řádků v tabulce",
    "Поезд пришёл на станцию вовремя.",
    "Το τρένο έφτασε νωρίς σήμερα.",
    "明日の会議は三時からです。",
]
CLEAN = [
    *SENTENCES,
    "«\xa0Il a été renvoyé\xa0», dit-elle\xa0: «\xa0DÉJÀ\xa0?\xa0»",
    "Від річки віє вітер. Рік минув, її дії відомі. Гілка",
    "Ђаци воле своје учитеље и њихове приче",
    "“ATÉ AMANHÃ”, DISSE A IRMÃ…",
    "Tiếng Việt có nhiều dấu",
    "کتاب‌ها روی میز است। यह किताब है ภาษาไทย 👩‍💻❤️",
    "┌──┬──┐ │имя│ №│ ├──┼──┤ ╚══╩══╝",
    "x ≈ ±1, √π ≤ ∞, 5 м², 20 °C",
]


def mended(text, **settings):
    output = mend(text.encode(), **settings)[0]
    return None if output is None else output.decode()


def resaved(text, written_in, read_as):
    return "".join(misreader_for(resolve(read_as).charset).table[byte] for byte in text.encode(written_in))


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_misread_utf8_is_undone(sentence, page):
    assert mended(damage(sentence, [page])) == sentence


@pytest.mark.parametrize(
    ("number", "written_in", "read_as"),
    [
        (0, "mac-roman", "cp1252"),
        (1, "cp1250", "cp1252"),
        (1, "cp852", "cp1250"),
        (2, "cp1251", "latin1"),
        (2, "koi8-r", "cp1251"),
        (2, "cp1251", "cp866"),
        (3, "cp1253", "cp1252"),
        (4, "cp932", "cp437"),
        (4, "euc-jp", "latin1"),
    ],
)
def test_one_legacy_encoding_read_as_another_is_undone(number, written_in, read_as):
    garbage = resaved(SENTENCES[number], written_in, read_as)
    assert mended(garbage) == SENTENCES[number]
    assert mended(damage(garbage, ["cp1252"])) == SENTENCES[number]
    assert "mojibake" in {code for code, _, _ in found(garbage)}


@pytest.mark.parametrize("line", CLEAN)
def test_clean_text_is_left_alone(line):
    for text in (line, line.upper()):
        assert mended(text) == text
        assert not report(text).verdict.steps


def test_a_finding_holds_only_the_damage():
    assert found("– les Ã©tudes") == [("mojibake", 8, 4)]


@pytest.mark.parametrize(
    ("chain", "story"),
    [
        (["cp1252"] * 2, "read as windows-1252 and saved as UTF-8, twice"),
        (["cp1252"] * 4, "read as windows-1252 and saved as UTF-8, 4 times"),
        (["cp1252", "koi8-r"], "read as windows-1252 and saved as UTF-8, then read as koi8-r"),
    ],
)
def test_layers_are_told_in_the_order_of_damage(chain, story):
    output, verdict = mend(damage(SENTENCES[0], chain).encode())
    assert output.decode() == SENTENCES[0]
    assert story in verdict.sentence


def test_the_rest_of_the_file_settles_a_doubtful_word():
    assert mended("PERÃš\n" + damage(SENTENCES[0], ["cp1252"])) == "PERÚ\n" + SENTENCES[0]


@pytest.mark.parametrize(
    ("garbage", "text"),
    [
        ("Il est dÃ©jÃ  Ã  la gare", "Il est déjà à la gare"),
        ("Elle a dÃ©cidÃ© d'aller Ã la fÃªte", "Elle a décidé d'aller à la fête"),
        ("Good night \xed\xa0\xbd\xed\xb8\xb4", "Good night 😴"),
        ("Il cosiddetto â\x80\x9cpiano verde\x94 Ã¨ pronto", "Il cosiddetto “piano verde” è pronto"),
    ],
)
def test_worn_and_mixed_mojibake(garbage, text):
    assert mended(garbage) == text


def test_what_mojibake_lost_is_a_loss():
    garbage = "She said â€œyesâ€? to the cafÃ©"
    assert mended(garbage) is None
    assert mended(garbage, invalid="replace") == "She said “yes\ufffd to the café"


@pytest.mark.parametrize(
    "spelling", ["utf-8", "koi8-r", "windows-1251:iso-8859-1:utf-8", "utf-8:gbk:utf-8+lost"]
)
def test_a_history_is_spelled_as_it_is_typed(spelling):
    assert [history.spelling for history in parse_histories(spelling)] == [spelling]


@pytest.mark.parametrize("typed", ["utf-8:latin1", "utf-8+worn", "utf-16le", "latin1:utf-8:utf-8"])
def test_an_impossible_history_is_refused(typed):
    with pytest.raises(Problem):
        parse_histories(typed)


@pytest.mark.parametrize("shift", range(6))
@pytest.mark.parametrize("page", ["cp1251", "cp1252"])
def test_a_page_may_end_anywhere_in_mojibake(page, shift):
    text = "x" * shift + "Поездпришёлнастанцию" * (PAGE // 8)
    data = damage(text, [page]).encode()
    assert mend(data)[0].decode() == text
    assert convert(data, fixes=["mojibake"])[0].decode() == text


@pytest.mark.parametrize("shift", range(3))
@pytest.mark.parametrize(
    ("codec", "words"),
    [("cp949", "안녕하세요반갑습니다"), ("gbk", "我们明天去市场"), ("cp932", SENTENCES[4])],
)
def test_a_page_may_end_anywhere_in_a_fallback(codec, words, shift):
    first, rest = "x" * shift + "été\n", words * (PAGE // len(words))
    assert convert(first.encode() + rest.encode(codec), fallback=codec)[0].decode() == first + rest


WRITERS = {
    "clean": str.encode,
    "misread": lambda line: damage(line, ["cp1252"]).encode(),
    "twice": lambda line: damage(line, ["cp1252"] * 2).encode(),
    "wide": lambda line: line.encode("utf-16-le"),
    "legacy": lambda line: line.encode(
        ["cp1252", "cp1250", "cp1251", "cp1253", "cp932"][SENTENCES.index(line.strip())]
    ),
}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(sorted(WRITERS))), min_size=1, max_size=6)
)
def test_a_sure_plan_is_right_and_mending_twice_is_mending_once(rows):
    once = mend(b"".join(WRITERS[writer](line + "\n") for line, writer in rows))[0]
    if once is not None:
        assert once.decode() == "".join(line + "\n" for line, _ in rows)
        again, verdict = mend(once)
        assert again == once
        assert not verdict.steps


PROGRAM = "".join(f"value_{number} = compute({number})\n" for number in range(60))


@pytest.mark.parametrize(
    "passage",
    [
        "".join(f"('{letter}', 'x'),\n" for letter in "öàâãáçéêíôõóú"),
        "# ┌──┴──┐\n# │ a   │\n# └─────┘\n",
        "letters = 'ßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ'\n",
        "# -x² + y² = 1 + dx²y²\n# x² + dx²y² = y² - 1\n",
        "# a×R mod n, and R×R\n",
        "bom = '\ufeff'\n",
    ],
    ids=ascii,
)
def test_the_odd_strings_of_a_program_are_no_damage(passage):
    text = PROGRAM + passage + PROGRAM
    assert mend(text.encode())[0] == text.encode()


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("오늘 정말 재미있었어요 ㅎㅎㅎ\n내일 또 만나요 ㅜ.ㅜ\n비가 와서 집에 있었다 ㅠㅠ\n", "cp949"),
        ("Ми вільні, і разом ми можемо перемогти.\nНііііііііі!\nПриведіть його до брами.\n", "cp1251"),
    ],
)
def test_a_smiley_or_a_cry_is_no_second_encoding(text, codec):
    assert mend(text.encode(codec))[0].decode() == text


def test_a_table_of_single_letters_is_never_sure():
    table = "".join(f"{key} {letter}\n" for key, letter in zip("abcdefghij", "šŠčČžŽćĆđĐ", strict=True))
    output, verdict = mend(table.encode("iso8859-2"))
    assert output is None and verdict.alternatives


def test_a_large_file_is_planned_apart_with_the_same_result(monkeypatch):
    data = (SENTENCES[2] + "\n").encode("cp1251").decode("latin1").encode() * 50
    here = mend(data)
    monkeypatch.setattr("mojiscope.diagnose.preparation._LARGE", 0)
    assert mend(data) == here and here[0].decode() == (SENTENCES[2] + "\n") * 50


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("表示できません。ソフトウェアの機能を確認してください。可能", "cp932"),
        ("操作成功，請重新啟動電腦。您沒有許可", "cp950"),
    ],
)
def test_a_backslash_that_is_half_a_character_leaves_valid_json(text, codec, ensure_ascii):
    damaged = {"a": text.encode(codec).decode("latin1"), "path": "C:\\users"}
    output, _ = mend(json.dumps(damaged, ensure_ascii=ensure_ascii).encode(), "a.json")
    assert json.loads(output) == {"a": text, "path": "C:\\users"}


@pytest.mark.parametrize("bom", ["\ufeff", ""])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("rows", [2, 99, 500])
def test_utf16_whose_crs_were_deleted(rows, codec, bom):
    text = "id,name\r\n" + "1,Anna Smith\r\n\r\n2,Анна Петрова\r\n" * rows
    assert mend((bom + text).encode(codec).replace(b"\r", b""), bom="remove")[0].decode() == text


def test_utf16_that_lost_more_than_its_crs_is_unsure():
    output, verdict = mend(("id\r\n" + "1,「名前」です\r\n" * 9).encode("utf-16").replace(b"\r", b""))
    assert output is None and verdict.doubt


@pytest.mark.parametrize("codec", ["cp1251", "cp866", "utf-8"])
@pytest.mark.parametrize(
    "line", ["Ошибка чтения файла.\r\n", "Ошибка чтения этого файла\n", "Ошибка чтения файла\r\n"]
)
def test_a_line_of_8_bit_text_between_utf16(line, codec):
    wide = "Backup finished\r\n"
    data = wide.encode("utf-16") + line.encode(codec) + (wide * 3).encode("utf-16-le")
    assert mend(data, bom="remove")[0].decode() == wide + line + wide * 3


@pytest.mark.parametrize(
    "text", ["Schöne Grüße aus München\n" * 5 + "Schöne Grü", "déjà vu, voilà\n" * 3 + "Le café"]
)
def test_mojibake_that_was_cut_gains_no_letter(text):
    data = damage(text, ["cp1252"])[:-1].encode() + b"\n"
    assert mend(data)[0] is None
    as_cut = parse_histories("utf-8:windows-1252:utf-8+lost")
    assert mend(data, invalid="replace", histories=as_cut)[0].decode() == text[:-1] + "\ufffd\n"


def test_mojibake_that_a_fold_splits_is_completed_before_it():
    card = "BEGIN:VCARD\r\nFN:Jürgen Müller\r\nNOTE:Schöne Grüße aus Mü\r\n nchen\r\nEND:VCARD\r\n"
    damaged = damage(card, ["cp1252"]).replace("\xbc\r\n ", "\r\n \xbc")
    assert mend(damaged.encode(), "a.vcf")[0].decode() == card


def test_a_dropped_no_break_space_inside_a_russian_word():
    text = "Я не знаю, где он живёт.\n" * 5 + "Роман Иванов\n"
    assert mend(damage(text, ["latin1"]).replace("\xa0", "").encode())[0].decode() == text


def test_escaping_mends_all_but_what_is_lost():
    data = "Спасибо за ваш заказ!\nПосылка отправлена.\n".encode().decode("cp1252", "replace").encode()
    assert (
        mend(data, invalid="escape")[0].decode() == "Спа\ufffdибо за ваш заказ!\nПо\ufffdылка отправлена.\n"
    )


def test_no_break_spaces_between_words_are_no_damage():
    text = (
        PROGRAM
        + "# fix\xa0WebIDL\xa0object and\xa0dictionary type\xa0conversion\n# add\xa0missing\xa0links\n"
    )
    assert mend(text.encode())[0] == text.encode()
