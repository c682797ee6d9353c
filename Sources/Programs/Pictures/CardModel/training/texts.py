"""What the drawn lines say, and the symbols that the reader answers in."""

import random
import re
from pathlib import Path

LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
# Each word of a label is one symbol, so that no label is taken for part of a name. "E" is any other label.
LABELS = {"اللقب": "A", "الاسم": "B", "الإسم": "B", "تاريخ": "C", "الولادة": "c", "مكانها": "D"}
OTHER_LABEL = "E"
# The first stands for no symbol. CardModel.swift has the same order.
ALPHABET = "_ 0123456789ABCcDE" + LETTERS

MONTHS = "جانفي فيفري مارس أفريل ماي جوان جويلية أوت سبتمبر أكتوبر نوفمبر ديسمبر".split()
WORDING = "الجمهورية التونسية بطاقة التعريف الوطنية الأم المهنة العنوان تونس في و لقب اسم".split()
JOINERS = "بن بن بن بنت حرم أرملة عبد أبو".split()
NAMES = Path(__file__).resolve().parents[5] / "Tests/Support/NameSamples/names"
DICTIONARY = Path("/usr/share/hunspell/ar.dic")


def first_words(file: Path) -> list[str]:
    found = (re.match(f"\\*?([{LETTERS} ]+)", line) for line in file.read_text().splitlines())
    return [match[1].strip() for match in found if match]


class Vocabulary:
    """Names, dictionary words and made-up words, so that the reader learns letters and not a list."""

    def __init__(self) -> None:
        names = {name for file in NAMES.glob("*.txt") for name in first_words(file)}
        held_out = set(first_words(NAMES / "held-out.txt"))
        self.names = sorted({word for name in names - held_out for word in name.split()})
        self.barred = {word for name in held_out for word in name.split()} - {*self.names, *JOINERS, *LABELS}
        self.words = sorted(
            {word for word in first_words(DICTIONARY) if 2 < len(word) < 8 and " " not in word}
        )

    def word(self, rng: random.Random) -> str:
        makers = [self.name, self.spliced, self.common, self.family, self.made_up, self.printed]
        while True:
            word = rng.choices(makers, [14, 20, 20, 20, 14, 12])[0](rng)
            if word and word not in self.barred and word not in LABELS:
                return word

    def name(self, rng: random.Random) -> str:
        return rng.choice(self.names)

    def spliced(self, rng: random.Random) -> str:
        return self.name(rng)[: rng.randint(2, 4)].rstrip("ةى") + self.name(rng)[-rng.randint(1, 4):]

    def common(self, rng: random.Random) -> str:
        return rng.choice(self.words)

    def family(self, rng: random.Random) -> str:
        stem = self.common(rng)[rng.randint(0, 1):][:5].rstrip("ةى")
        return rng.choice(["ال", "ال", "ال", "بو", ""]) + stem + rng.choice(["ي", "ي", "اوي", "اني", "ة", ""])

    def made_up(self, rng: random.Random) -> str:
        inner = rng.choices(LETTERS[3:].replace("ة", "").replace("ى", "") + "اوي", k=rng.randint(2, 5))
        return "".join(inner) + rng.choice(LETTERS)

    def printed(self, rng: random.Random) -> str:
        return rng.choice(rng.choice([WORDING, JOINERS]))

    def line(self, rng: random.Random) -> list[str]:
        """More words than a strip holds, from right to left."""
        words = [self.word(rng) for _ in range(6)]
        kind = rng.random()
        if kind < 0.14:
            return [f"{rng.randint(1, 31):02}", rng.choice(MONTHS), str(rng.randint(1920, 2030)), *words]
        if kind < 0.24:
            return ["".join(rng.choices("0123456789", k=count)) for count in (8, 4, 2)]
        return words
