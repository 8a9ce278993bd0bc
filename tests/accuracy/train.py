"""Rebuilds the tables in core/language: python -m tests.accuracy.train

Each language gets an interpolated letter-trigram model, pruned and then rewritten as one weight per gram. The
hundreds of languages that no legacy encoding was made for are pooled by their letters: they are there so that
their clean text is known for clean.
"""

import json
import re
from collections import Counter, defaultdict
from math import exp, log, sqrt
from pathlib import Path

import numpy as np

from mojiscope.language import model
from mojiscope.language.oddness import PAIRED, STEPS_PER_NAT
from mojiscope.language.typography import shape_of
from mojiscope.language.words import words_of_each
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
        ur:Urdu fo:Faroese gd:Gaelic af:Afrikaans az:Azerbaijani""",
}
POOL_PRIOR, OTHER_SCRIPTS_PRIOR = 5, 3
POOLS = {"a": 28, "c": 6, "arabic": 2}  # by script
# The rows of each national standard that hold its everyday characters, and those that hold the rest.
STANDARDS = {
    "zh_CN": ("gb2312", range(0xB0, 0xD8), range(0xD8, 0xF8)),
    "zh_TW": ("big5", range(0xA4, 0xC6), range(0xC9, 0xFA)),
    "ja": ("euc_jp", range(0xB0, 0xD0), range(0xD0, 0xF5)),
    "ko": ("euc_kr", range(0xB0, 0xC9), range(0xCA, 0xFE)),
}
EVERYDAY_SHARE, SELDOM_SHARE = 1.5e-5, 6e-7
KEPT = {2: 2500, 3: 3500}
KEPT_IN_POOLS = {2: 900, 3: 900}
KEPT_IN_OTHER_SCRIPTS = {2: 150, 3: 0}
DISCOUNT = 0.8
BACKOFF_FLOOR = 0.02  # the sources are narrower than the text that will be met
LEAST_TEXT = 300  # words
ALPHABET_SHARE, PAIR_SHARE = 1.2e-4, 2e-5


def counts_of(messages):
    counts = Counter(words_of_each(["\n".join(sorted(set(messages)))])[0])
    if sum(count for word, count in counts.items() if word[0] >= "\u0370") > counts.total() / 4:
        counts = {word: count for word, count in counts.items() if min(word) >= "\u0300"}
    # Damped, so that the sources' jargon does not stand for the language.
    return Counter({word: count**0.7 for word, count in counts.items()})


def gram_counts(word_counts, size):
    counts = Counter()
    for word, count in word_counts.items():
        padded = f" {word} "
        for start in range(size == 1, len(padded) - size + 1):
            counts[padded[start : start + size]] += count
    return counts


def standard_characters(codec, leads):
    pairs = (bytes([lead, trail]) for lead in leads for trail in range(0x40, 0xFF))
    return [text for pair in pairs if (text := pair.decode(codec, "ignore")) >= "\u3400"]


def letter_shares(word_counts, locale=None):
    letters = gram_counts(word_counts, 1)
    if locale in STANDARDS:
        codec, everyday, seldom = STANDARDS[locale]
        total = letters.total()
        letters.update(dict.fromkeys(standard_characters(codec, everyday), total * EVERYDAY_SHARE))
        letters.update(dict.fromkeys(standard_characters(codec, seldom), total * SELDOM_SHARE))
    total = letters.total()
    return {letter: count / total for letter, count in letters.items()}


def train(word_counts, shares, limits):
    """The weight, in nats, of each gram that is worth keeping."""
    probability = dict(shares)
    weights = Counter({letter: -log(share) for letter, share in shares.items()})
    for size, limit in limits.items():
        counts = gram_counts(word_counts, size)
        contexts = Counter()
        for gram, count in counts.items():
            contexts[gram[:-1]] += count
        own = {
            gram: (1 - BACKOFF_FLOOR) * (count - DISCOUNT) / contexts[gram[:-1]]
            for gram, count in counts.items()
            if count > 1.7 and gram[1:] in probability and gram[:-1] in probability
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
        # Each context is followed by one letter, so the cost of leaving it is added to its own weight.
        for context, share in backoff.items():
            weights[context] -= log(share)
        for gram in kept:
            inherited = backoff[gram[:-1]] * probability[gram[1:]]
            probability[gram] = own[gram] + inherited
            weights[gram] -= log(probability[gram] / inherited)
    return weights


def script_of(word_counts):
    scripts = Counter()
    for word, count in word_counts.items():
        sign = shape_of(word[0]).sign
        if sign in "xH":
            sign = "arabic" if "\u0600" <= word[0] <= "\u06ff" else sign if sign == "H" else ord(word[0]) >> 7
        scripts["a" if sign == "e" else sign] += count
    return scripts.most_common(1)[0][0]


def merged(members):
    """Each language counts by the root of its size."""
    pool = Counter()
    for counts in members:
        scale = min(1, sqrt(3000 / counts.total()))
        pool.update({word: count * scale for word, count in counts.items()})
    return pool


def pooled(members, count):
    """Joins the two groups whose non-ASCII letters are most alike, until `count` are left."""
    shares = [letter_shares(member) for member in members]
    letters = sorted({letter for each in shares for letter in each if not letter.isascii()})
    points = [np.sqrt([each.get(letter, 0) for letter in letters]) for each in shares]
    groups = [([member], point) for member, point in zip(members, points, strict=True)]
    while len(groups) > count:
        centres, sizes = (
            np.array([point for _, point in groups]),
            np.array([len(group) for group, _ in groups]),
        )
        squares = (centres**2).sum(axis=1)
        distances = (squares[:, None] + squares - 2 * centres @ centres.T) / (1 / sizes[:, None] + 1 / sizes)
        np.fill_diagonal(distances, np.inf)
        one, other = sorted(np.unravel_index(distances.argmin(), distances.shape))
        centre = np.average(centres[[one, other]], axis=0, weights=sizes[[one, other]])
        groups[one] = groups[one][0] + groups.pop(other)[0], centre
    return [merged(group) for group, _ in groups]


def columns():
    """Each column's name and prior, and the models that share it: their word counts, letter shares and size."""
    named = {}
    for prior, entries in LANGUAGES.items():
        for locale, name in (entry.split(":") for entry in entries.split()):
            named[locale] = counts = counts_of(sources.training_text(locale))
            yield name.replace("_", " "), prior, [(counts, letter_shares(counts, locale), KEPT)]
    by_script = defaultdict(list)
    for locale in sources.other_locales(named):
        if (counts := counts_of(sources.training_text(locale))).total() >= LEAST_TEXT:
            by_script[script_of(counts)].append(counts)
    for script, count in POOLS.items():
        for pool in pooled(by_script.pop(script), count):
            yield "", POOL_PRIOR, [(pool, letter_shares(pool), KEPT_IN_POOLS)]
    del by_script["H"]  # these are written with the characters of the named ones
    # Scripts that share no letter can share a column.
    pools = [merged(members) for members in by_script.values()]
    yield "", OTHER_SCRIPTS_PRIOR, [(pool, letter_shares(pool), KEPT_IN_OTHER_SCRIPTS) for pool in pools]


def key_of(gram):
    return sum(ord(letter) << model.LETTER_BITS * place for place, letter in enumerate(reversed(gram)))


def write_trigrams(found):
    rarities = {}
    for _, prior, models in found:
        for letter, share in (item for _, shares, _ in models for item in shares.items()):
            rarities[letter] = min(rarities.get(letter, model.UNSEEN_LETTER), prior - log(share))
    floors = {letter: rarity + model.FOREIGN_LETTER for letter, rarity in rarities.items()}
    tables = []
    for _, _, models in found:
        table = {}
        for counts, shares, limits in models:
            # A letter that the sources hold once or twice is no commoner than a foreign one.
            shares = {letter: max(share, exp(-floors[letter])) for letter, share in shares.items()}
            for gram, weight in train(counts, shares, limits).items():
                weight -= floors[gram] if len(gram) == 1 else 0
                table[key_of(gram)] = min(weight, table.get(key_of(gram), weight))
        tables.append(table)
    keys = sorted({*map(key_of, floors), *(key for table in tables for key in table)})
    rows = {key: row for row, key in enumerate(keys)}
    weights = np.zeros((len(keys), len(tables)), np.int8)
    for column, table in enumerate(tables):
        weights[[rows[key] for key in table], column] = np.round(np.array([*table.values()]) * STEPS_PER_NAT)
    places = np.flatnonzero(weights)
    paged = sorted(letter for letter in floors if re.fullmatch(f"[{PAIRED}]", letter))
    named = [models[0][1] for name, _, models in found if name]
    letter_costs = [[min(-log(shares.get(one, 1e-30)), floors[one]) for shares in named] for one in paged]
    np.savez_compressed(
        model.MODEL_PATH,
        languages=np.array([name for name, _, _ in found]),
        priors=np.array([prior for _, prior, _ in found], np.float32),
        key_steps=np.diff(keys, prepend=0),
        rarities=np.array([round(floors[letter] * STEPS_PER_NAT) for letter in sorted(floors)], np.uint8),
        paged_letters=np.array([*map(ord, paged)]),
        letter_costs=np.round(np.array(letter_costs) * STEPS_PER_NAT).astype(np.uint8),
        place_steps=np.diff(places, prepend=0).astype(np.uint16),
        weights=weights.ravel()[places],
    )
    print(f"{len(tables)} columns, {len(keys)} grams, {len(places)} weights")
    return rarities


def write_alphabets(found, rarities):
    """What the quick look for damage needs, in a form that loads without NumPy."""
    alphabets, pairs = set(), set()
    for name, _, models in found:
        for counts, shares, _ in models if name else ():
            letters = (letter for letter, share in shares.items() if share >= ALPHABET_SHARE)
            alphabets.add("".join(sorted(re.findall(f"[{PAIRED}]", "".join(letters)))))
            two = gram_counts(counts, 2)
            least = two.total() * PAIR_SHARE
            pairs |= {
                pair for pair, n in two.items() if n >= least and re.fullmatch(f"[{PAIRED}]{{2}}", pair)
            }
    folder = Path(model.MODEL_PATH).parent
    stored = {"alphabets": sorted(alphabets), "pairs": " ".join(sorted(pairs))}
    (folder / "alphabets.json").write_text(json.dumps(stored, ensure_ascii=False, indent=0) + "\n", "utf-8")
    # One byte for each code point of the first plane.
    steps = (round(rarities.get(chr(code), model.UNSEEN_LETTER) * STEPS_PER_NAT) for code in range(1 << 16))
    (folder / "rarities.bin").write_bytes(bytes(steps))


if __name__ == "__main__":
    found = list(columns())
    write_alphabets(found, write_trigrams(found))
