"""Rebuilds core/suggest/trigrams.json.xz: python -m tests.accuracy.build_model

Each language gets an interpolated letter-trigram model, pruned and then rewritten as one weight per
gram, so that the cost of a word is the plain sum of its grams' weights.
"""

import json
import lzma
from collections import Counter, defaultdict
from math import log

from mojiscope.diagnose.suggest import language
from tests.accuracy import sources

# By the cost, in nats, of supposing the language.
LANGUAGES = {
    0: "en:English",
    1: "de:German fr:French es:Spanish pt:Portuguese it:Italian ru:Russian ja:Japanese zh_CN:Chinese",
    1.5: "nl:Dutch pl:Polish cs:Czech tr:Turkish sv:Swedish zh_TW:Traditional_Chinese ko:Korean ar:Arabic",
    2: """da:Danish nb:Norwegian fi:Finnish hu:Hungarian ro:Romanian sk:Slovak sl:Slovene hr:Croatian el:Greek
        he:Hebrew uk:Ukrainian bg:Bulgarian th:Thai vi:Vietnamese""",
    3: "ca:Catalan et:Estonian lt:Lithuanian lv:Latvian sr:Serbian fa:Persian is:Icelandic",
    4: """sq:Albanian ga:Irish cy:Welsh eo:Esperanto mt:Maltese be:Belarusian mk:Macedonian kk:Kazakh tg:Tajik
        ur:Urdu hi:Hindi bn:Bengali ta:Tamil ka:Georgian hy:Armenian""",
}
# The rows of each national standard that hold its common characters, some of which the sources lack.
COMMON_CHARACTERS = {
    "zh_CN": ("gb2312", 0xB0, 0xD7),
    "zh_TW": ("big5", 0xA4, 0xC5),
    "ja": ("euc_jp", 0xB0, 0xCF),
    "ko": ("euc_kr", 0xB0, 0xC8),
}
# Only UTF-16 and UTF-32 hold these, so their letters alone settle the matter.
UNICODE_ONLY = {"hi", "bn", "ta", "ka", "hy"}
KEPT = {2: 1500, 3: 1800}
DISCOUNT = 0.8
BACKOFF_FLOOR = 0.02  # software messages are narrower than the text that will be met
BLOCK_ENTRIES = 24


def word_counts(locale):
    messages = {
        *sources.mediawiki(locale),
        *sources.cldr(locale),
        *sources.catalogues("freeciv-data", locale),
    }
    text = "\n".join(sorted(messages))
    if locale in sources.LEGACY_SPELLINGS:
        text += text.translate(sources.LEGACY_SPELLINGS[locale])
    counts = Counter(language.words(text))
    if sum(count for word, count in counts.items() if word[0] >= "\u0370") > counts.total() / 2:
        counts = {word: count for word, count in counts.items() if min(word) >= "\u0370"}
    # Damped, so that the sources' jargon does not stand for the language.
    return {word: count**0.7 for word, count in counts.items()}


def gram_counts(words, size):
    counts = Counter()
    for word, count in words.items():
        for gram in language.grams(word, size):
            counts[gram] += count
    return counts


def common_characters(codec, first, last):
    pairs = (bytes([lead, trail]) for lead in range(first, last + 1) for trail in range(0x40, 0xFF))
    return [text for pair in pairs if (text := pair.decode(codec, "ignore")) >= "\u3000"]


def train(locale):
    """The weight, in nats, of each gram that is worth keeping."""
    words = word_counts(locale)
    letters = gram_counts(words, 1)
    if locale in COMMON_CHARACTERS:
        letters.update(dict.fromkeys(common_characters(*COMMON_CHARACTERS[locale]), letters.total() * 1e-5))
    total = letters.total()
    probability = {letter: count / total for letter, count in letters.items()}
    weights = Counter({letter: -log(share) for letter, share in probability.items()})
    for size, limit in () if locale in UNICODE_ONLY else KEPT.items():
        counts = gram_counts(words, size)
        contexts = Counter()
        for gram, count in counts.items():
            contexts[gram[:-1]] += count
        own = {
            gram: (1 - BACKOFF_FLOOR) * (count - DISCOUNT) / contexts[gram[:-1]]
            for gram, count in counts.items()
            if count > 2 and gram[1:] in probability and gram[:-1] in probability
        }
        # Encodings differ in their non-ASCII letters, so those grams are worth more.
        worth = {
            gram: counts[gram] * log(1 + share / probability[gram[1:]]) * (1 if gram.isascii() else 5)
            for gram, share in own.items()
        }
        kept = sorted(worth, key=worth.get, reverse=True)[:limit]
        backoff = defaultdict(lambda: 1.0)
        for gram in kept:
            backoff[gram[:-1]] -= own[gram]
        for context, share in backoff.items():
            weights[context + language.ANY_LETTER if size == 2 else context] -= log(share)
        for gram in kept:
            inherited = backoff[gram[:-1]] * probability[gram[1:]]
            probability[gram] = own[gram] + inherited
            weights[gram] -= log(probability[gram] / inherited)
    return weights


def main():
    rows = [(*entry.split(":"), prior) for prior, entries in LANGUAGES.items() for entry in entries.split()]
    entries = defaultdict(str)
    for index, (locale, _, _) in enumerate(rows):
        for gram, weight in train(locale).items():
            if steps := round(weight * language.STEPS_PER_NAT):
                entries[gram] += chr(language.FIRST_LANGUAGE + index) + chr(language.ZERO_WEIGHT + steps)
    lines = sorted(f"\n{gram}\t{entry}" for gram, entry in entries.items())
    model = {
        "languages": [name.replace("_", " ") for _, name, _ in rows],
        "priors": [round(prior * language.STEPS_PER_NAT) for _, _, prior in rows],
        "blocks": ["".join(lines[at : at + BLOCK_ENTRIES]) for at in range(0, len(lines), BLOCK_ENTRIES)],
    }
    # The reader allocates the whole dictionary.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9, "dict_size": 1 << 19, "pb": 0}]
    with lzma.open(language.MODEL_PATH, "wt", encoding="utf-8", filters=filters) as file:
        json.dump(model, file, ensure_ascii=False)
    print(f"{len(rows)} languages, {len(lines)} grams")


if __name__ == "__main__":
    main()
