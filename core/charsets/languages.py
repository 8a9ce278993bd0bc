"""The legacy encodings that each language is usually found in, the commonest first."""

_USUAL = {
    "English French German Spanish Portuguese Italian Dutch Danish Norwegian Swedish Finnish Catalan Irish Icelandic "
    "Indonesian": "windows-1252 iso-8859-1 iso-8859-15 ibm850 macintosh",
    "Polish Czech Slovak Hungarian Slovenian Croatian Bosnian Romanian": "windows-1250 iso-8859-2 ibm852 iso-8859-16",
    "Russian Bulgarian Serbian Macedonian Belarusian": "windows-1251 koi8-r ibm866 iso-8859-5",
    "Ukrainian": "windows-1251 koi8-u",
    "Estonian Latvian Lithuanian": "windows-1257 iso-8859-13 iso-8859-4",
    "Persian Farsi Urdu": "windows-1256",
    "Japanese": "windows-31j shift_jis",
    "Chinese": "gb18030 gbk big5",
    "Korean": "cp949",
}


def usual_encodings(typed: str) -> list[str]:
    """For the languages whose names start so."""
    start = typed.strip().capitalize()
    found = (
        names
        for languages, names in _USUAL.items()
        if any(name.startswith(start) for name in languages.split())
    )
    return [name for names in found for name in names.split()] if len(start) > 2 else []
