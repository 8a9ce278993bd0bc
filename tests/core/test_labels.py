import codecs
import email
import email.policy
import mailbox
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mojiscope.charsets.aliases import resolve
from mojiscope.charsets.table import CHARSETS, LATIN1, UTF8
from mojiscope.conversion.converter import Converter
from mojiscope.conversion.plan import Plan
from mojiscope.conversion.relabel import Relabelling
from mojiscope.conversion.run import run
from mojiscope.document.labels import find_labels
from mojiscope.document.labels.namings import NAMINGS
from mojiscope.errors import Problem
from mojiscope.rules.facts import Facts
from tests.support import document, found, mend, report


def convert(data, source, target, declaration=None, name="-"):
    """The output, or the objection to it."""
    blocks = []
    plan = Plan(resolve(target), declaration=declaration)
    outcome = run(Converter(Facts(document(data, source, name)), plan), blocks.append)
    assert not outcome.stopped_by_losses
    return outcome.objection or b"".join(blocks)


def mismatches(data, encoding=None, name="-"):
    entries = report(data, encoding, name=name).entries()
    return [entry.finding.offset for entry in entries if entry.finding.code == "declaration-mismatch"]


def sides(text):
    """Before and after, from a text with each change written as ⟦old|new⟧."""
    first, *changes = text.split("⟦")
    old = new = first
    for change in changes:
        both, rest = change.split("⟧")
        old, new = old + both.split("|")[0] + rest, new + both.split("|")[1] + rest
    return old, new


MAIL = """From a@example.org Mon Jan  1 00:00:00 2001
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="a b"

--a b
Content-Type: text/plain; name="x; charset=gbk";
\tcharset="⟦iso-8859-1|utf-8⟧"
Content-Transfer-Encoding: 8bit

é
Content-Type: text/plain; charset=iso-8859-1
--a b
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: Quoted-Printable

=E9
--a b
Content-Transfer-Encoding: base64
Content-Type: text/plain; charset=iso-8859-1

6Qo=
--a b
Content-Type: text/plain; charset=iso-2022-jp

\x1b$B$"\x1b(B
--a b
Content-Type: message/rfc822

Content-Type: text/plain⟦|; charset=utf-8⟧

é
--a b--

"""
MYSQL = """/*M!999999\\- enable the sandbox mode */
-- MySQL dump, it's; SET NAMES latin1;
/*!40101 SET NAMES ⟦latin1|utf8mb4⟧ */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8 */;
CREATE TABLE `t'` (a text CHARACTER SET latin1) DEFAULT CHARSET=latin1;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `t'` VALUES ('é\\';
SET NAMES latin1;\\\\'),(-1);
/*!50003 SET character_set_client  = ⟦latin1|utf8mb4⟧ */ ;
DELIMITER $$
CREATE PROCEDURE p() BEGIN SELECT 1; SET NAMES latin1; END$$
DELIMITER ;
"""
POSTGRES = """SET client_encoding = '⟦LATIN1|UTF8⟧';
CREATE DATABASE d ENCODING = 'LATIN1';
COPY t (a) FROM stdin;
é';
SET client_encoding = 'LATIN1';
\\.
SELECT 'a\\', E'\\';
SET client_encoding = LATIN1;', $f$;
SET client_encoding = 'LATIN1';$f$;
\\encoding ⟦LATIN1|UTF8⟧
\\connect d
"""
VCARD = """BEGIN:VCARD
VERSION:2.1
N;CHARSET=⟦ISO-8859-1|utf-8⟧:é
FN;CHARSET=ISO-8859-1;ENCODING=QUOTED-PRINTABLE:=E9=
X;CHARSET=ISO-8859-1:
NOTE⟦|;CHARSET=utf-8⟧:see
 N;CHARSET=ISO-8859-1:é
END:VCARD
"""
LABELLED = [
    '<?xml version="1.0" encoding="⟦ISO-8859-1|utf-8⟧"?><a><![CDATA[<meta charset=gbk>]]>é</a>',
    "<html><META CHARSET=⟦latin1|utf-8⟧>é",
    '<!-- <meta charset="gbk"> --><meta content="text/html; charset=⟦latin1|utf-8⟧">é',
    "{% load x %}\n<meta content='text/html;charset=⟦latin1|utf-8⟧' http-equiv=Content-Type>é",
    '@charset "⟦iso-8859-1|utf-8⟧";\n/* é */',
    "⟦@CHARSET 'latin1';|@charset \"utf-8\";⟧\n/* é */",
    "# -*- coding: ⟦latin-1-unix|utf-8⟧ -*-\ns = 'é'\n",
    "#!/usr/bin/ruby\n# Encoding: ⟦ISO-8859-1|utf-8⟧\nputs 'é'\n",
    "# A\n" * 2000 + 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=⟦ISO-8859-1|utf-8⟧\\n"\n# é\n',
    "SET NAMES '⟦latin1' COLLATE 'latin1_bin|utf8mb4⟧';\nSELECT 'é';",
    '<%@ page contentType="text/html; charset=⟦latin1|utf-8⟧" pageEncoding="⟦latin1|utf-8⟧" %>é',
    '<%@ page contentType="text/html; charset=gbk" pageEncoding="⟦latin1|utf-8⟧" %><meta charset=gbk>é',
    "% \\usepackage[latin2]{inputenc}\n\\documentclass{book}\\usepackage[⟦latin1|utf8⟧]{inputenc}\né",
    "package A;\n1;\n\n=pod\n\n=encoding ⟦latin1|utf-8⟧\n\né\n",
    "# Words\nSET ⟦ISO8859-1|UTF-8⟧\nTRY é\n",
    '" scriptencoding gbk\n  scriptencoding ⟦latin1|utf-8⟧\nmenutrans a é\n',
    "é\n" * 9000 + "/* vim: set ts=8 fenc=⟦latin1|utf-8⟧ : */\n",
    ";; -*- mode: lisp; coding: ⟦iso-latin-1-dos|utf-8⟧; -*-\né",
    "é\n" * 9000 + ";; Local Variables:\n;; mode: c\n;; coding: ⟦latin-1|utf-8⟧\n;; End:\n",
    MAIL,
    MYSQL,
    POSTGRES,
    VCARD,
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", LABELLED, ids=lambda text: ascii(text[-40:]))
def test_a_stale_label_stops_is_kept_or_is_updated(text, newline):
    old, new = sides(text.replace("\n", newline))
    data = old.encode("latin-1")
    assert convert(data, "latin1", "utf-8").remedies[0].option == "--declaration update"
    assert convert(data, "latin1", "utf-8", "keep") == old.encode()
    assert convert(data, "latin1", "utf-8", "update").decode() == new
    assert mismatches(old.encode())
    assert not mismatches(new.encode())
    assert convert(new.encode(), None, "utf-8") == new.encode()
    assert find_labels(document(data))[0].names(LATIN1)


@pytest.mark.parametrize("source", ["utf-16be", "ibm037", "gb18030"])
@pytest.mark.parametrize("text", [LABELLED[0], MYSQL, VCARD], ids=["XML", "MySQL", "vCard"])
def test_labels_are_found_in_any_reading(text, source):
    old, new = sides(text)
    assert convert(old.encode(CHARSETS[source].codec), source, "utf-8", "update").decode() == new


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("-", "<?xml version='1.0'⟦| encoding='iso-8859-15'⟧ standalone='yes'?><a>é</a>"),
        ("a.svg", '⟦|<?xml version="1.0" encoding="iso-8859-15"?>\r\n⟧<svg>\r\né</svg>'),
        ("a.py", "⟦|# -*- coding: iso-8859-15 -*-\n⟧s = 'é'\n"),
        ("-", '⟦|# -*- coding: iso-8859-15 -*-\n⟧"""é"""\nfrom os import path\n'),
        ("tool", "#!/usr/bin/env ruby\n⟦|# -*- coding: iso-8859-15 -*-\n⟧puts 'é'\n"),
        ("a.css", '⟦|@charset "iso-8859-15";\n⟧/* é */'),
        ("a.jsp", '⟦|<%@ page pageEncoding="iso-8859-15" %>⟧<p>é'),
        ("-", "\\documentclass[a4]{book}⟦|\n\\usepackage[latin9]{inputenc}⟧\né"),
        ("a.pm", "1;\n\n⟦|=encoding iso-8859-15\n\n⟧=head1 A\n\n=cut\n\n=head1 é\n"),
        ("a.aff", "⟦|SET ISO8859-15\n⟧TRY é\n"),
        ("-", "BEGIN:VCARD\nVERSION:3.0\nTEL:1\nFN⟦|;CHARSET=iso-8859-15⟧:é\n"),
    ],
)
def test_a_label_is_added_where_having_none_means_something_else(name, text):
    old, new = sides(text.replace("é", "€"))
    assert convert(old.encode(), None, "latin9", name=name).remedies
    assert convert(old.encode(), None, "latin9", "update", name).decode("latin9") == new
    plain = old.replace("€", "e").encode()
    assert convert(plain, None, "latin9", "update", name) == plain


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<meta name="description" content="Why charset=latin1 breaks">'),
        ("a.html", '<a title="<meta charset=gbk>"><script>"<meta charset=gbk>"</script>'),
        ("a.html", '<meta charset="{{ charset }}">'),
        ("a.md", '<p>\n<meta charset="gbk">'),
        ("a.md", "# encoding: gbk\n"),
        ("-", "# Encoding: latin1 pitfalls\n"),
        ("-", "Put this first:\nSET NAMES latin1;\n=encoding latin1\nscriptencoding latin1\n"),
        ("-", "To mend it in vim: set fenc=gbk and save\n"),
        ("-", "\n" * 6 + "# vim: fenc=gbk\n" + "\n" * 6),
        ("a.swift", "import os\n"),
        ("tool", '#!/usr/bin/lua\nrequire "a"\n'),
        ("a.pm", "=head1 A\n\n=cut\n"),
        ("a.rb", "# encoding: binary\n"),
        ("a.el", ";; -*- coding: raw-text -*-\n"),
        ("a.sql", "SET NAMES WIN1252;\n"),
        ("a.tex", "\\begin{verbatim}\n\\usepackage[latin2]{inputenc}\n\\end{verbatim}\n"),
    ],
)
def test_what_only_looks_like_a_label_is_left_alone(name, text):
    data, expected = f"{text}é".encode(), f"{text}é".encode("latin9")
    assert convert(data, None, "latin9", "update", name) == expected
    assert convert(data, None, "latin9", name=name) == expected
    assert not mismatches(data, name=name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('<meta charset="iso-8859-1">it’s', "cp1252"),
        ('<meta charset="Shift_JIS">①', "cp932"),
        ('<meta charset="gb2312">鎔', "gbk"),
        ('<meta charset="utf-16">é', "utf-8"),
        ("SET NAMES latin1; SELECT '€';", "cp1252"),
        ("SET client_encoding = 'UNICODE'; SELECT 'é';", "utf-8"),
        ("#!/usr/bin/ruby\n# coding: sjis\n'①'", "cp932"),
    ],
)
def test_a_label_means_what_its_consumer_takes_it_for(text, encoding):
    data = text.encode(encoding)
    assert not mismatches(data, encoding)
    assert convert(text.encode(), None, encoding) == data
    assert convert(text.encode(), None, encoding, "update") == data


def test_a_name_that_browsers_do_not_know_is_stale():
    data = '<meta charset="cp949">한'.encode()
    assert "do not know" in convert(data, None, "cp949").sentence
    assert convert(data, None, "cp949", "update") == '<meta charset="euc-kr">한'.encode("cp949")


def test_an_unknown_name_is_stale_only_if_the_bytes_change():
    data = '<?xml version="1.0" encoding="x-ours"?><a>é</a>'.encode()
    assert convert(data, None, "utf-8") == data
    assert convert(data, None, "latin1").remedies
    assert b'"iso-8859-1"' in convert(data, None, "latin1", "update")


@pytest.mark.parametrize(
    ("text", "target", "says"),
    [
        ('<meta charset="utf-8">é', "cp850", "No HTML label can say ibm850"),
        ('<meta charset="utf-8">é', "utf-16le", "--bom add"),
        ("# coding: utf-8\n", "utf-16", "No Python label"),
        ("SET UTF-8\nTRY €\n", "cp1252", "No hunspell label"),
        ("SET ISO8859-1\nSFX é Y 1\n", "utf-8", "FLAG UTF-8"),
        ("SET UTF-8\nFLAG UTF-8\nSFX é Y 1\n", "latin1", "No hunspell label"),
        ("From: a\nContent-Type: image/png\n\né", "latin1", "raw bytes"),
        ("BEGIN:VCARD\nVERSION:4.0\nFN:é\n", "latin1", "No vCard label"),
        ("\\documentclass{book}\\usepackage{fontspec}é", "latin1", "No LaTeX label"),
    ],
)
def test_no_useless_label_is_written(text, target, says):
    data, source = (text.encode("latin-1"), "latin1") if target == "utf-8" else (text.encode(), None)
    advice = convert(data, source, target)
    assert says in advice.sentence
    assert not advice.remedies
    with pytest.raises(Problem, match=says):
        convert(data, source, target, "update")


def test_a_relatives_name_serves_if_it_reads_the_text_the_same():
    assert convert("SET UTF-8\nTRY é\n".encode(), None, "cp1252", "update") == b"SET ISO8859-1\nTRY \xe9\n"


def test_xml_in_utf16_needs_a_label_only_without_a_bom():
    data = '<?xml version="1.0"?><a>é</a>'.encode()
    assert ElementTree.fromstring(convert(data, None, "utf-16")).text == "é"
    assert "utf-16be" in convert(data, None, "utf-16be", "update").decode("utf-16-be")


def test_parts_in_different_encodings_are_not_relabelled_as_one():
    part = "From a\nContent-Type: text/plain; charset={}\n\n{}\n\n"
    western, russian = (
        part.format("latin1", "é").encode("latin1"),
        part.format("koi8-r", "да").encode("koi8-r"),
    )
    assert "several encodings" in convert(russian + western, "latin1", "utf-8").sentence
    with pytest.raises(Problem, match="one by one"):
        convert(western + russian, "latin1", "utf-8", "update")
    # With no label on its side, the reading is the user's way to overrule a wrong one.
    assert b"charset=utf-8" in convert(russian, "cp1251", "utf-8", "update")

    mixed = document(western + russian)
    with pytest.raises(Problem, match="koi8-r"):
        list(Relabelling(Facts(mixed), UTF8, False, LATIN1).edits(mixed.first_page))


def test_a_utf8_table_comment_in_a_latin1_dump_calls_for_a_fallback():
    data = sides(MYSQL)[0].encode("latin-1").replace(b"(a text", "(é text".encode())
    assert "--fallback iso-8859-1" in convert(data, "latin1", "utf-8").for_commands


def test_check_points_at_the_name():
    assert found('<?xml version="1.0" encoding="latin1"?><a>é</a>') == [("declaration-mismatch", 30, 6)]
    assert found('<?xml version="1.0" encoding="latin1"?><a>e</a>') == []
    assert mismatches(b"s = '\xe9'\n", "latin1", "a.py") == [0]
    assert mismatches(b"s = '\xe9'\n", None, "a.py") == []
    assert len(mismatches(sides(VCARD)[0] * 50)) == 1


def test_a_late_html_label_is_found():
    data = b"<html><head><style>" + b"p {}\n" * 60_000 + b'</style><meta charset="iso-8859-1">it\x92s'
    assert convert(data, "cp1252", "utf-8", "update").endswith('"utf-8">it’s'.encode())


@pytest.mark.parametrize("target", ["utf-8", "latin9", "cp1252", "cp850", "macintosh", "gb18030"])
def test_pythons_own_consumers_read_the_result(target, tmp_path):
    def updated(text):
        return convert(text.encode("latin-1"), "latin1", target, "update")

    scope = {}
    exec(
        compile(updated("#!/usr/bin/python\ns = 'é'\n".replace("s =", "# coding=latin-1\ns =")), "", "exec"),
        scope,
    )
    assert scope["s"] == "é"
    if target != "gb18030":  # expat reads no multi-byte encoding
        assert ElementTree.fromstring(updated(sides(LABELLED[0])[0])).text.endswith("é")
    (tmp_path / "box").write_bytes(updated(sides(MAIL)[0] * 2))
    box = mailbox.mbox(tmp_path / "box")
    messages = [email.message_from_bytes(box.get_bytes(key), policy=email.policy.default) for key in (0, 1)]
    box.close()
    parts = [part for message in messages for part in message.walk() if not part.is_multipart()]
    assert "".join(part.get_content()[0] for part in parts) == "éééあé" * 2


def test_python_knows_every_name_written_for_it():
    for charset in CHARSETS.values():
        if name := NAMINGS["Python"].spell(charset, bom=False):
            assert codecs.lookup(name).name == codecs.lookup(charset.codec).name


@pytest.mark.parametrize("naming", NAMINGS.values(), ids=NAMINGS)
def test_a_name_that_is_written_reads_back(naming):
    for charset in CHARSETS.values():
        for bom in False, True:
            if charset.name != "us-ascii" and (name := naming.spell(charset, bom)):
                assert charset in naming.read(name)
                assert naming.accepts(name)


PADDED = [
    (MAIL, "é\n"),
    (MYSQL, "VALUES ('"),
    (POSTGRES, "stdin;\n"),
    (POSTGRES, "SELECT '"),
    (VCARD, ":see"),
]


@given(st.sampled_from(PADDED), st.sampled_from([4096, 48 << 10, 64 << 10, 128 << 10]), st.integers(0, 900))
def test_results_do_not_depend_on_where_a_page_ends(padded, edge, before):
    text, anchor = padded
    old, new = sides(text.replace(anchor, anchor + "é" * (edge - before), 1) * 2)
    assert convert(old.encode("latin-1"), "latin1", "utf-8", "update").decode() == new


def test_many_labels_can_be_asked_about_in_any_order():
    old, new = sides(MYSQL * 2000)
    subject = document(old.encode("latin-1"), "latin1")
    relabelling, numbers = Relabelling(Facts(subject), UTF8, False, None), range(subject.page_count)
    backwards = [list(relabelling.edits(subject.page(number))) for number in reversed(numbers)]
    assert backwards[::-1] == [list(relabelling.edits(subject.page(number))) for number in numbers]
    assert sum(map(len, backwards)) == 4000
    assert convert(old.encode("latin-1"), "latin1", "utf-8", "update").decode() == new


@given(
    st.sampled_from(LABELLED).map(lambda text: sides(text)[0][-700:]),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 30), st.text("é\n\r\"'<>;:=-# \\", max_size=3))),
)
def test_edits_tile_a_damaged_file(text, damage):
    for at, length, put in damage[:4]:
        text = text[:at] + put + text[at + length :]
    subject = document(text.encode("latin-1"))
    for label in find_labels(subject):
        assert label.text in text[label.start : label.end]
    edits = list(Relabelling(Facts(subject), UTF8, False, LATIN1).edits(subject.first_page))
    edges = [edge for edit in edits for edge in (edit.start, edit.end)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda wide: wide.replace(b"\n", b"\r\n"),
        lambda wide: wide.decode("latin1").encode(),
        lambda wide: wide + "<!-- größer -->\n".encode(),
    ],
    ids=["filtered", "saved again", "appended to"],
)
def test_a_label_inside_damaged_utf16_follows_the_output(wrapped):
    text = '<?xml version="1.0" encoding="UTF-16"?>\n<a>Die Knöpfe für größere Räume</a>\n'
    output, _ = mend(wrapped(text.encode("utf-16")), "a.xml")
    assert ElementTree.fromstring(output).text == "Die Knöpfe für größere Räume"
