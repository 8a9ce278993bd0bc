"""Clean text, damaged in the ways that real files are."""

# A language's Windows code page first, then others that its files come in.
PAGES = {
    "de": "cp1252 cp850 mac_roman", "fr": "cp1252 cp850 mac_roman", "es": "cp1252 cp850", "pt": "cp1252 cp850",
    "sv": "cp1252 cp437", "it": "cp1252", "pl": "cp1250 iso8859-2 cp852", "cs": "cp1250 iso8859-2 cp852",
    "hu": "cp1250 cp852", "tr": "cp1254 cp857", "lt": "cp1257", "ru": "cp1251 koi8-r cp866", "uk": "cp1251 koi8-u",
    "bg": "cp1251", "el": "cp1253 iso8859-7", "he": "cp1255", "ar": "cp1256", "fa": "cp1256", "th": "cp874",
    "ja": "cp932 euc_jp", "ko": "cp949", "zh_CN": "gbk", "zh_TW": "cp950",
}  # fmt: skip
MULTI_BYTE = ("cp932", "cp949", "gbk", "cp950", "euc_jp")


def misread(data, codec):
    """As Windows reads it: a byte that a single-byte page leaves undefined is the control of that number."""
    if codec in MULTI_BYTE:
        return data.decode(codec)
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in data)


def fits(row, codec):
    return row.encode(codec, "replace").decode(codec) == row


def survives(row, codec):
    """Whether this row's UTF-8 can be read in a multi-byte page and got back."""
    return row.encode().decode(codec, "replace").encode(codec, "replace") == row.encode()


def utf8_as(codec, times=1):
    def write(row):
        for _ in range(times):
            row = misread(row.encode(), codec)
        return row.encode()

    return write


def saved_as(codec):
    return lambda row: row.encode(codec)


def read_and_resaved(true, wrong):
    return lambda row: misread(row.encode(true), wrong).encode()


def damages(language, texts, rng, size):
    """Each kind's name, the damaged bytes and the right text. `size` is in lines."""
    ansi, *others = PAGES[language].split()

    def pick(*codecs, of=language, count=size):
        pool = [row + "\n" for row in texts[of] if not row.isascii() and all(fits(row, c) for c in codecs)]
        return rng.sample(pool, min(count, len(pool)))

    def file(kind, rows, *writers):
        """The writers take the rows in turn."""
        if len(rows) >= max(len(writers), min(size, 6)):
            yield kind, b"".join(writers[n % len(writers)](row) for n, row in enumerate(rows)), "".join(rows)

    clean, legacy = saved_as("utf-8"), saved_as(ansi)
    yield from file("clean", pick(), clean)
    yield from file("legacy", pick(ansi), legacy)
    yield from file("utf16-no-bom", pick(), saved_as("utf-16-le"))
    yield from file("few-legacy-rows", pick(ansi), *[clean] * 7, legacy)
    yield from file("few-utf8-rows", pick(ansi), *[legacy] * 7, clean)
    yield from file("utf8-as-1252", pick(), utf8_as("cp1252"))
    yield from file("utf8-as-1252-twice", pick(), utf8_as("cp1252", 2))
    yield from file("few-mojibake-rows", pick(), *[clean] * 7, utf8_as("cp1252"))
    yield from file("stray-and-mojibake", pick(ansi), clean, legacy, clean, utf8_as("cp1252"))
    yield from file("mojibake-nbsp-lost", [r for r in pick(count=999) if b"\xa0" in r.encode()][:size],
                    lambda row: utf8_as("cp1252")(row).replace(b"\xc2\xa0", b" "))  # fmt: skip
    if ansi in MULTI_BYTE:
        words = {r[at : at + 4] + "\n" for r in pick(count=999) for at in range(0, len(r) - 5, 4)}
        whole = sorted(word for word in words if survives(word, ansi) and not word.isascii())
        yield from file("utf8-as-own-page", rng.sample(whole, min(len(whole), size)), utf8_as(ansi))
    elif ansi != "cp1252":
        yield from file("utf8-as-own-page", pick(), utf8_as(ansi))
    if ansi != "cp1252":
        rows = [row for row in pick(ansi) if misread(row.encode(ansi), "cp1252") != row]
        yield from file("legacy-as-1252-resaved", rows, read_and_resaved(ansi, "cp1252"))
    if others and ansi not in MULTI_BYTE:
        yield from file("legacy-as-own-page-resaved", pick(others[-1]), read_and_resaved(others[-1], ansi))

    if size == 1:
        return

    other = "ru" if ansi != "cp1251" else "ja"
    its_page = PAGES[other].split()[0]
    mine, theirs = pick(ansi), pick(its_page, of=other, count=8) if other in texts else []
    if len(mine) == size and theirs:
        data = (
            "".join(mine[:12]).encode() + "".join(theirs).encode(its_page) + "".join(mine[12:]).encode(ansi)
        )
        yield "three-encodings", data, "".join(mine[:12] + theirs + mine[12:])

    rows = pick()
    head, tail = "".join(rows[:16]), "".join(rows[16:])
    wide = ("\ufeff" + head + tail).encode("utf-16-le")
    yield "utf16-appended", head.encode() + tail.encode("utf-16-le"), head + tail
    yield "utf8-appended-to-utf16", ("\ufeff" + head).encode("utf-16-le") + tail.encode(), head + tail
    yield "utf16-as-1252-resaved", misread(wide, "cp1252").encode(), head + tail
    yield "utf16-lf-made-crlf", wide.replace(b"\n", b"\r\n"), head + tail
    yield "bom-files-joined", ("\ufeff" + head + "\ufeff" + tail).encode(), head + tail
