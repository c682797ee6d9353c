"""The typefaces that the line reader learns from. Those of the benchmark, in cin_sets.py, are not here."""

import functools
import subprocess
from pathlib import Path

from PIL import ImageFont

# The card's own type is heavy and angular, so these are drawn three times as often.
HEAVY = """
    NotoKufiArabic-Black NotoKufiArabic-Bold NotoKufiArabic-Regular NotoSansArabic-Black NotoSansArabic-Bold
    NotoSansArabic-CondensedBold NotoNaskhArabic-Bold DejaVuSans-Bold DejaVuSansCondensed-Bold homa nazlib
    ae_Hani ae_Electron ae_Rehan ae_Ouhod-Bold ae_Cortoba ae_Metal ae_Nada ae_Graph ae_Rasheeq-Bold
    ae_Tarablus ae_Mashq-Bold KacstTitle KacstDecorative KacstArt UKIJTuT UKIJTuzBB UKIJBom UKIJEkran
    UKIJ_MacEkranBold FreeFarsi-Bold FreeSerifBold Lateef-ExtraBold Lemonada-Bold
""".split()
PLAIN = """
    NotoSansArabic-Regular NotoSansArabic-Condensed NotoNaskhArabic-Regular DejaVuSans DejaVuSansMono-Bold
    Amiri-Bold Amiri-Regular Thabit-Bold Lateef-Bold Lateef-Regular Lemonada-Regular nazli ae_AlBattar
    ae_AlHor ae_AlManzomah ae_AlYarmook ae_Arab ae_Dimnah ae_Furat ae_Granada ae_Hor ae_Japan ae_Kayrawan
    ae_Mashq ae_Nagham ae_Nice ae_Ostorah ae_Sindbad UKIJBasma UKIJCJK UKIJDiT UKIJEsBold UKIJKesme-b
    UKIJNsqb UKIJQara-b UKIJQol_Tuz UKIJSlsTom UKIJTeng-b UKIJTitle UKIJTuzK FreeFarsi FreeSerif KacstBook
    KacstLetter KacstNaskh KacstOffice KacstPen KacstQurn Scheherazade-Bold
""".split()
# For the labels only, which the card prints as if by hand.
HANDWRITTEN = """
    ae_Tholoth KacstFarsi NotoNastaliqUrdu-Regular NotoNastaliqUrdu-Bold Amiri-Slanted UKIJQol_Tez
    UKIJQol_Yantu UKIJKesme UKIJMe FreeFarsi-Italic ae_Kayrawan ae_Hor
""".split()
DIGITS = """
    DejaVuSerif-Bold DejaVuSerifCondensed-Bold DejaVuSerif LiberationSerif-Bold LiberationSerif-Regular
    FreeSerifBold NotoSerif-Bold NotoSerif-Black NotoSerif-CondensedBold NimbusRoman-Bold Amiri-Bold
    DejaVuSans-Bold DejaVuSans DejaVuSansMono-Bold LiberationSans-Bold LiberationSans-Regular
    LiberationMono-Bold FreeMonoBold NotoSans-Bold NotoSans-Black NimbusSansNarrow-Bold URWGothic-Demi
    NotoKufiArabic-Bold NotoNaskhArabic-Bold Lateef-ExtraBold Lemonada-Regular
""".split()


@functools.cache
def installed() -> dict[str, str]:
    listing = subprocess.run(["fc-list", "--format", "%{file}\n"], capture_output=True, text=True, check=True)
    return {Path(file).stem: file for file in listing.stdout.splitlines() if file.endswith(("ttf", "otf"))}


@functools.cache
def typeface(name: str, height: int, sample: str = "ا") -> ImageFont.FreeTypeFont:
    """At the size that makes `sample` that many pixels tall, since point sizes vary in Arabic type."""
    _, top, _, bottom = ImageFont.truetype(installed()[name], 200).getbbox(sample, anchor="ls")
    return ImageFont.truetype(installed()[name], round(200 * height / (bottom - top)))
