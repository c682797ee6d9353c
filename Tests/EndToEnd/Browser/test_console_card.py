"""What the console shows of a CIN that the real worker has read."""
import pytest

from support import cases

cin = pytest.importorskip("support.cin")
photographs = pytest.importorskip("support.phone")

HOLDER = cin.Holder()
# Each row's marked text, and whether its crop has dark ink on a light ground.
ROWS = """
    const hasInk = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const greens = data.filter((_, at) => at % 4 === 1);
      const dark = greens.filter((level) => level < 90).length / greens.length;
      return dark > 0.03 && dark < 0.7;
    };
    return [...document.querySelectorAll(".reading tbody tr")].map((row) => [
      [...row.querySelectorAll("mark")].map((mark) => mark.textContent),
      [...row.querySelectorAll("canvas")].some(hasInk),
    ])"""


@pytest.mark.parametrize("size, locale", [("desk", "fr"), ("phone", "ar")])
def test_each_field_is_beside_its_crop_with_differences_marked(new_site, new_desk, pictures, size, locale):
    site = new_site(**pictures)
    customer = cases.applicant(
        site, given_name="Amina", family_name="Gharbi", given_name_ar=HOLDER.given_name,
        family_name_ar=HOLDER.family_name, birth_date="1991-07-04", document_number="04815960")
    sides = {"front": cin.photocopied(cin.front(HOLDER)), "back": cin.back(HOLDER)}
    customer.complete("document", **{
        side: customer.upload(photographs.photograph(card)) for side, card in sides.items()}).finish()

    desk = new_desk(site, size, locale).sign_in("karim", "agent", place=f"case/{customer.id}")
    desk.case(customer).reads(HOLDER.family_name).reads("agreement.different").shows("case", "case-card")
    marks, crops = zip(*desk.run(ROWS))
    assert marks[1:] == ([HOLDER.family_name, "Gharbi"], [], [], [], [], ["2", "9"]) and all(crops)
    assert desk.texts["sign.photocopy"] in desk.find(".sign").text
    # Each side is read once as it was sent, and once straightened for all of its crops.
    assert len(customer.entries("evidence.viewed")) == 4
