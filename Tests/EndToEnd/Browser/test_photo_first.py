"""The document fills in the form, through the real picture worker."""
import pytest
from PIL import ImageFilter

from phone import BIRTH, FORM
from support import cin, faces, ok, temporary_folder
from support.appliance import Appliance
from support.cases import case_of, check_of
from support.link import Fault
from support.passports import HOLDER, Passport, Signer
from support.phone import photograph
from support.workers import Worker

slow = pytest.mark.slow
# A spinner that passes by itself is no screen to get through.
COUNT = """
    window.counted = {screens: [document.querySelector(".vk").dataset.screen], taps: 0, typedIn: []};
    const {screens, typedIn} = counted, root = document.querySelector(".vk");
    new MutationObserver(() => {
      const {screen} = root.dataset;
      if (!["waiting", "sending", screens.at(-1)].includes(screen)) screens.push(screen);
    }).observe(root, {attributeFilter: ["data-screen"]});
    addEventListener("pointerdown", () => counted.taps++);
    addEventListener("keydown", ({target}) => typedIn.includes(target.name) || typedIn.push(target.name));"""


@pytest.fixture(scope="module")
def site(demo):
    with temporary_folder() as folder, Worker(folder) as worker:
        with Appliance(demo, {"pictures": {"socket": worker.socket, "advice_seconds": 15}}) as appliance:
            yield appliance.start()


def front(holder=cin.Holder()):
    return cin.front(holder, faces.head(faces.HOLDER, "portrait"))


def values(phone, *names):
    return [phone.find(f"[name={name}]").get_attribute("value") for name in names]


@pytest.mark.parametrize("locale, number", [("fr", "04815260"), ("ar", "09273514")])
def test_an_account_is_opened_from_a_card_in_9_screens_and_10_taps(new_phone, site, locale, number):
    holder = cin.Holder(number)
    phone = new_phone(locale=locale, site=site).open_link().shows("consent")
    phone.run(COUNT)
    phone.accept().photograph("front", photograph(front(holder)))
    phone.photograph("back", photograph(cin.back(holder)))
    phone.reads("identity.latin").shows("identity", "identity-read")
    shown = values(phone, "document_number", "given_name_ar", "family_name_ar", "year", "month", "day")
    assert shown == [number, holder.given_name, holder.family_name, "1991", "07", "04"]
    for name, value in {"given_name": "Amina", "family_name": "Trabelsi"}.items():
        phone.find(f"[name={name}]").click()
        phone.find(f"[name={name}]").send_keys(value)
    phone.press("continue").take_selfie(faces.selfie()).shows("liveness").press("liveness.start")
    phone.reads(phone.texts["liveness.count"].format(position=4, count=8)).shows("poses")
    phone.shows("review", "review-card").press("review.submit").reads("receipt.download").shows("submitted")

    counted = phone.run("return counted")
    assert counted["screens"] == "consent front back identity selfie liveness poses review submitted".split()
    assert counted["taps"] <= 10 and counted["typedIn"] == ["given_name", "family_name"]
    case = case_of(phone.customer.checked())
    assert check_of(phone.customer, "card")["code"] == "match"
    assert {file["source"] for file in case["evidence"]} == {"camera"}
    # The sides were sent once, to be read and to be kept.
    assert len(phone.customer.entries("upload.completed")) == len(case["evidence"]) == 11


@pytest.mark.parametrize("locale", ["fr", pytest.param("ar", marks=slow)])
def test_a_wrong_document_or_side_is_said_at_once(new_phone, site, locale):
    phone = new_phone(locale=locale, site=site).open_link().accept()
    for picture, flaw in ((cin.library_card(), "wrong_document"), (cin.back(), "wrong_side")):
        phone.photograph("front", photograph(picture)).reads(f"flaw.{flaw}").shows("flawed", flaw)
        phone.press("flaw.retake")
    phone.photograph("front", photograph(front())).shows("back")


@slow
def test_an_illegible_card_brings_a_prompt_and_can_be_typed(new_phone, site):
    worn = front()
    lines = (420, 380, cin.WIDTH, cin.HEIGHT)
    worn.paste(worn.crop(lines).filter(ImageFilter.GaussianBlur(7)), lines)
    phone = new_phone(site=site).open_link().accept().photograph("front", photograph(worn))
    phone.reads("flaw.illegible").shows("flawed", "illegible").press("flaw.type")
    phone.photograph("back", photograph(cin.back())).shows("identity", "identity-partly-read")
    assert values(phone, "document_number", "year") == [cin.Holder().number, ""]
    phone.type(**FORM, **BIRTH).press("continue").shows("selfie")


@slow
def test_a_passport_fills_in_the_whole_form(new_phone, site, tmp_path):
    (tmp_path / "page.jpg").write_bytes(faces.passport(Passport(Signer(Signer())).mrz))
    phone = new_phone("COMPTE_BASIQUE", site=site).open_link().accept().press("type.passport")
    phone.shows("passport").choose_file(tmp_path / "page.jpg").press("photo.use").reads("identity.confirm")
    phone.shows("identity", "identity-passport").press("continue").shows("review")
    phone.until(lambda: phone.customer.states()["identity"] == "completed", "the identity")
    declared = ok(phone.customer.get_step("identity"))
    assert declared == {**HOLDER, "given_name": "ELOISE", "family_name": "DEXEMPLE"}


@slow
def test_a_slow_upload_need_not_be_waited_for_and_is_read_later(new_phone, site):
    phone = new_phone(site=site).open_link().accept()
    phone.link.faults.append(Fault("hold_reply", "PATCH"))
    phone.photograph("front", photograph(front())).reads("reading.lead").shows("front", "front-reading")
    phone.press("reading.skip").photograph("back", photograph(cin.back())).reads("identity.latin")
    assert values(phone, "year") == ["1991"]
    assert len(phone.customer.entries("upload.completed")) == 2


@slow
def test_a_card_from_another_device_fills_in_the_form(new_phone, site):
    phone = new_phone(site=site)
    customer = phone.customer.begin()
    sides = {"front": photograph(front()), "back": photograph(cin.back())}
    customer.complete("document", **{side: customer.upload(picture) for side, picture in sides.items()})
    assert values(phone.open_link().reads("identity.latin"), "document_number") == [cin.Holder().number]
