"""Sentences that are long enough to be sure of."""

FRENCH = "Le garçon a déjà mangé une crêpe à côté de la rivière, près du théâtre où l'été commence.\n"
RUSSIAN = "Вчера вечером мы долго гуляли по старому городу и говорили о будущем нашей семьи.\n"
MOJIBAKE = FRENCH.encode().decode("latin-1").encode()
UNSURE = b"\xe8\n"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def plant(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


TREE = {
    "a/french.txt": FRENCH.encode("cp1252"),
    "a/mojibake.txt": MOJIBAKE,
    "b/russian.txt": RUSSIAN.encode("koi8-r"),
    "clean.txt": FRENCH.encode(),
    "logo.png": PNG,
    "unsure.txt": UNSURE,
    "wide.txt": FRENCH.encode("utf-16"),
}
MENDED_TREE = dict.fromkeys(("a/french.txt", "a/mojibake.txt", "clean.txt", "wide.txt"), FRENCH.encode()) | {
    "b/russian.txt": RUSSIAN.encode()
}
