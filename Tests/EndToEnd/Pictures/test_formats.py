"""What the worker makes of each kind of file."""

import io
import json

import pytest
from jobs import program, saved, serving
from PIL import Image, ImageOps
from specimens import FORMATS, difference, heic, quarters, specimen
from support.system import run, vector

ORIENTATION = 0x0112


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_keeps_its_colours_and_is_named_by_its_bytes(worker, name):
    assert difference(worker.convert(specimen(name), longest=128), quarters()) < 6
    assert worker.ask(specimen(name))["source"]["type"] == FORMATS[name][0]


@pytest.mark.parametrize("name", ["jpeg", "png", "webp", "heic", "jp2", "pdf"])
def test_a_large_picture_is_shrunk(worker, name):
    picture = worker.convert(FORMATS[name][1](quarters(520, 390)), longest=128)
    assert difference(picture, quarters()) < 6


def test_a_small_picture_is_not_enlarged_and_a_sliver_keeps_a_row(worker):
    assert worker.convert(specimen("png")).size == (128, 96)
    assert worker.convert(saved(quarters(9000, 1)), longest=100).size == (100, 1)
    assert worker.measure(Image.new("L", (1, 1)), "document", mrz=True)["mrz"] is None


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_comes_out_upright_with_no_metadata(worker, kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    file = saved(quarters(), kind, exif=exif.tobytes(), quality=95)
    picture = worker.convert(file)
    assert difference(picture, ImageOps.exif_transpose(Image.open(io.BytesIO(file)))) < 6
    assert not picture.getexif()


@pytest.mark.parametrize("save", [saved, heic, lambda picture: saved(picture, "WEBP")])
def test_what_is_transparent_becomes_white(worker, save):
    picture = worker.convert(save(Image.new("RGBA", (64, 64), (200, 0, 0, 0))))
    assert difference(picture, Image.new("L", (64, 64), 255)) < 2


def test_a_card_is_straightened_from_its_corners(worker):
    table = Image.new("RGB", (600, 800))
    table.paste(quarters(428, 270).rotate(90, expand=True), (150, 200))
    corners = [[x / 600, y / 800] for x, y in [(150, 628), (150, 200), (420, 200), (420, 628)]]
    card = worker.convert(saved(table, "JPEG", quality=95), corners=corners, longest=214)
    assert difference(card, quarters(214, 135)) < 6
    assert "corners must" in worker.ask(specimen("png"), corners=corners[::-1])["detail"]


@pytest.mark.parametrize("save", [saved, heic], ids=["png of 16 bits", "heic of 10"])
def test_deep_grey_keeps_its_level(worker, save):
    picture = worker.convert(save(Image.new("I", (64, 64), 0x4040)))
    assert difference(picture, Image.new("L", (64, 64), 0x40)) < 2


@pytest.mark.parametrize(
    "name",
    ["camera-exif.jpg", "cmyk.jpg", "exif.png", "lossy-exif.webp", "mpo-trailing.jpg", "orientation-7.jpg"],
)
def test_real_files_look_as_they_do_in_pillow(worker, name):
    path = vector(f"images/{name}")
    assert difference(worker.convert(path.read_bytes()), ImageOps.exif_transpose(Image.open(path))) < 8


def test_an_iphones_tiled_photo_is_turned_once(worker):
    head = worker.ask(vector("images/iphone.heic").read_bytes(), longest=400)
    assert head["source"] == {"type": "image/heic", "width": 3024, "height": 4032}
    assert (head["width"], head["height"]) == (300, 400)


@pytest.mark.parametrize("chip, size", [("bsi-2008", (413, 531)), ("nl-specimen-2006", (449, 598))])
def test_a_chips_data_group_gives_its_portrait(worker, chip, size):
    assert worker.convert(vector(f"emrtd/{chip}/DG2.bin").read_bytes()).size == size


def test_each_page_of_a_pdf_is_drawn(worker):
    second = quarters().rotate(90, expand=True)
    file = b"\xef\xbb\xbf\r\n" + saved(
        quarters(), "PDF", save_all=True, append_images=[second], title="x\nPages: 9", quality=95
    )
    assert worker.ask(file, longest=16)["pages"] == 2
    assert difference(worker.convert(file, page=2, longest=128), second) < 6
    assert "no such page" in worker.ask(file, page=3)["detail"]


def test_a_pdfs_text_is_drawn_in_a_font_that_it_does_not_carry(worker):
    file = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 37>> stream
BT /F 60 Tf 10 30 Td (STEG) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""
    assert sum(worker.convert(file, longest=200).convert("L").histogram()[:100]) > 1000


def test_without_poppler_a_pdf_names_what_to_install(tmp_path):
    with serving(tmp_path, env={"PATH": str(tmp_path)}) as bare:
        assert bare.ask(job="status")["pdf"] is False
        assert "poppler-utils" in bare.ask(specimen("pdf"))["detail"]


def test_the_command_converts_and_leaves_no_file_when_it_cannot(tmp_path):
    source, out = tmp_path / "pièce d'identité", tmp_path / "out.jpg"
    source.write_text("no picture")
    assert json.loads(run(program(), "convert", source, out, status=1).stdout)["error"] == "unsupported"
    assert not out.exists()
    source.write_bytes(specimen("heic"))
    run(program(), "convert", source, out)
    assert difference(Image.open(out), quarters()) < 6
