"""Importing a list of 100,000 people in each format. docs/figures.md gives the command and the figures."""
import random

from history import timed
from support import Appliance, Demo, temporary_folder
from support.lists import as_csv, as_xlsx
from support.system import BINARY

PEOPLE = 100_000
HEADINGS = [
    "N°",
    "Prénom",
    "Nom",
    "الاسم واللقب",
    "Date et lieu de naissance",
    "CIN",
    "Nationalité",
    "Fonction",
]


def rows(count=PEOPLE, seed=1):
    draw = random.Random(seed)

    def word(letters="bdfhjklmnrstz", vowels="aeiou"):
        return "".join(draw.choice(letters) + draw.choice(vowels) for _ in range(3)).title()

    return [
        [
            number + 1,
            f"{word()} Ben {word()}",
            word(),
            " ".join(word("بدفهجكلمنرستز", "اوي") for _ in range(3)),
            f"{draw.randint(1, 28):02}/{draw.randint(1, 12):02}/{draw.randint(1940, 2005)} à {word()}",
            draw.randrange(10**6, 10**8),
            "Tunisienne",
            f"Conseiller municipal de {word()}",
        ]
        for number in range(count)
    ]


def as_xml(people):
    individuals = (
        f"<INDIVIDUAL><FIRST_NAME>{given}</FIRST_NAME><SECOND_NAME>{family}</SECOND_NAME>"
        f"<REFERENCE_NUMBER>{number}</REFERENCE_NUMBER><NAME_ORIGINAL_SCRIPT>{arabic}</NAME_ORIGINAL_SCRIPT>"
        f"<COMMENTS1>{post}</COMMENTS1><NATIONALITY><VALUE>{country}</VALUE></NATIONALITY>"
        f"<INDIVIDUAL_DATE_OF_BIRTH><YEAR>{birth[6:10]}</YEAR></INDIVIDUAL_DATE_OF_BIRTH>"
        f"<INDIVIDUAL_DOCUMENT><NUMBER>{cin}</NUMBER></INDIVIDUAL_DOCUMENT></INDIVIDUAL>\n"
        for number, given, family, arabic, birth, cin, country, post in people
    )
    return (
        f"<CONSOLIDATED_LIST><INDIVIDUALS>{''.join(individuals)}</INDIVIDUALS></CONSOLIDATED_LIST>".encode()
    )


def main():
    people = rows()
    files = {
        "CSV, Windows-1256": lambda: as_csv(people, HEADINGS, encoding="cp1256"),
        "XLSX, replacing it with one person fewer": lambda: as_xlsx(HEADINGS, *people[1:]),
        "XML, replacing all of that": lambda: as_xml(people),
    }
    with temporary_folder() as folder, Demo(folder / "demo") as demo, Appliance(demo) as site:
        site.init()
        for name, make in files.items():
            size = (folder / "list").write_bytes(make())
            command = [BINARY, "lists", "import", folder / "list", "--name", "large", "--config", site.config]
            options = ["--allow-shrinking", *(["--encoding", "windows-1256"] if "1256" in name else [])]
            usage = timed(*command, *options)
            times = f"{usage['seconds']:.1f} s, {usage['cpu']:.1f} s of CPU"
            print(f"{name}: {size / 2**20:.0f} MiB, {times}, {usage['peak'] / 2**20:.0f} MiB at the peak")


if __name__ == "__main__":
    main()
