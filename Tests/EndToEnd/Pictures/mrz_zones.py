"""Machine-readable zones of invented people, with right check digits."""

import random
import string

ALPHABET = string.digits + string.ascii_uppercase
FAMILY = "BEN<SALAH TRABELSI GHARBI JLASSI BOUAZIZI EL<MEKKI HAMMAMI DRIDI<EP<AYARI MUELLER QUEVEDO".split()
GIVEN = "MOHAMED AMEL YOUSSEF FATMA<ZAHRA WASSIM KHADIJA NOUR<EL<HOUDA XAVIER PIERRE<JACQUES".split()
STATES = "TUN TUN TUN FRA DZA LBY ITA D<< MAR BEL CHE GBR QAT".split()


def check_digit(text):
    values = (0 if character == "<" else ALPHABET.index(character) for character in text)
    return str(sum(value * (7, 3, 1)[position % 3] for position, value in enumerate(values)) % 10)


def _guarded(text):
    return text + check_digit(text)


def _filled(text, width):
    return text.replace(" ", "<").ljust(width, "<")[:width]


def zone(layout, family, given, number, birth, expiry, sex="F", state="TUN", optional=""):
    """The lines of a "TD1", "TD2" or "TD3" zone. Dates are YYMMDD."""
    name = f"{family}<<{given}"
    number, birth, expiry = _guarded(_filled(number, 9)), _guarded(birth), _guarded(expiry)
    if layout == "TD1":
        first = number + _filled(optional, 15)
        digit = check_digit(first + birth + expiry)
        return [f"ID{state}{first}", _filled(birth + sex + expiry + state, 29) + digit, _filled(name, 30)]
    optional = _guarded(_filled(optional, 14)) if layout == "TD3" else _filled(optional, 7)
    second = number + state + birth + sex + expiry + optional
    second += check_digit(number + birth + expiry + optional)
    return [_filled(f"{'P' if layout == 'TD3' else 'I'}<{state}{name}", len(second)), second]


def random_zone(seed):
    """Half of the names and numbers are random characters, so that rare ones and look-alikes are met."""
    rng = random.Random(f"zone {seed}")

    def drawn(characters, least, most):
        return "".join(rng.choices(characters, k=rng.randint(least, most)))

    def name(usual):
        return rng.choice(usual) if rng.random() < 0.5 else drawn(string.ascii_uppercase, 3, 16)

    def date():
        return f"{rng.randrange(100):02}{rng.randint(1, 12):02}{rng.randint(1, 28):02}"

    tunisian = drawn(string.ascii_uppercase, 1, 1) + drawn(string.digits, 6, 7)
    return zone(
        rng.choice(["TD3", "TD3", "TD1", "TD2"]),
        name(FAMILY),
        name(GIVEN),
        number=rng.choice([tunisian, drawn(ALPHABET, 9, 9)]),
        birth=date(),
        expiry=date(),
        sex=rng.choice("MMMFFF<"),
        state=rng.choice(STATES),
        optional=rng.choice(["", drawn(string.digits, 8, 8), drawn(ALPHABET, 4, 14)]),
    )
