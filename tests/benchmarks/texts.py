"""Seeded text in several scripts: lines of words drawn at random, so that no branch predictor learns them."""

import random

_PROSE = {
    "ascii": """The night train left the harbour town at nine, and most of us were asleep before the first bridge.
        Order 4471 was shipped on Tuesday; the invoice (EUR 129.50) follows by post. Please check that your address
        is right, because parcels which come back are kept for only two weeks. "Nobody told me," she said.""",
    "latin": """Le train de nuit a quitté le port à neuf heures, et nous dormions déjà avant le premier pont.
        Votre commande a été expédiée mardi\xa0; la facture (129,50\xa0€) suivra par la poste.
        Vérifiez que l’adresse est correcte, car les colis qui nous reviennent
        ne sont gardés que deux semaines. Die Lieferung nach Köln
        verspätet sich, weil die Straße gesperrt ist. Mañana llegará el pedido a la estación.""",
    "cyrillic": """Ночной поезд ушёл из портового города в девять, и почти все уснули ещё до первого моста.
        Заказ № 4471 отправлен во вторник; счёт придёт по почте. Проверьте, пожалуйста, свой адрес — посылки,
        которые возвращаются, хранятся только две недели. «Мне никто не сказал», ответила она, и её голос дрогнул.""",
    "cjk": """夜行列車は 九時に 港町を 出発し、 最初の 橋を 渡る前に 乗客の 多くは 眠って いました。
        ご注文の 商品 4471 は 火曜日に 発送済み です。 請求書は 郵便で お送り します。
        住所が 正しいか ご確認 ください。 「誰も 教えて くれなかった」
        と 彼女は 言った。 データベースの バックアップ CSV ファイル""",
    "emoji": """just landed ✈️ see you at nine 🎉 the train was late again 😂 thanks so much ❤️ who has the keys 🔑
        dinner tonight? 🍕 sounds good 👍 working from home 👩‍💻 today, call me later 🙏 what a day 😅 ok""",
}
SCRIPTS = tuple(_PROSE)
_UNIQUE = 4 << 20


def text(script, seed):
    rng, words = random.Random(seed), _PROSE[script].replace("\n", " ").split(" ")
    words, space = [word for word in words if word], "" if script == "cjk" else " "
    lines, size = [], 0
    while size < _UNIQUE:
        lines.append(space.join(rng.choices(words, k=rng.randint(3, 18))) + "\n")
        size += len(lines[-1].encode())
    return "".join(lines)


class Files:
    """Inputs, made when first asked for."""

    def __init__(self, folder, seed, scale):
        self.folder, self.seed, self._scale = folder, seed, scale

    def repeated(self, name, piece, mebibytes, end=b""):
        path = self.folder / name
        if not path.exists():
            with path.open("wb") as file:
                for _ in range(max(round(mebibytes * self._scale * (1 << 20) / len(piece)), 1)):
                    file.write(piece)
                file.write(end)
        return path

    def prose(self, script, mebibytes, codec="utf-8", newline="\n"):
        piece = text(script, self.seed).replace("\n", newline).encode(codec)
        return self.repeated(f"{script}-{mebibytes}-{codec}-{len(newline)}.txt", piece, mebibytes)

    def noise(self, mebibytes):
        return self.repeated(
            f"noise-{mebibytes}.bin", b"x" + random.Random(self.seed).randbytes(_UNIQUE), mebibytes
        )

    def clear(self):
        for path in self.folder.iterdir():
            if path.is_file():
                path.unlink()
