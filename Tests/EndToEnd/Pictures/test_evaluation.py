"""`evaluate`, on a labelled folder."""

import csv
import itertools
import json
import math
import os
import shutil
from xml.etree import ElementTree

import pytest
from cards import labelled
from jobs import models, orl, program, saved
from PIL import Image
from support.system import run


def evaluate(folder, *options, **settings):
    return run(program(), "evaluate", folder, "--models", models(), *options, **settings)


def test_the_counts_agree_with_the_distances_in_a_folder_as_people_keep_it(face_worker, tmp_path):
    folder = labelled(tmp_path / "clients", orl(), (1, 2, 3), selfies=(1, 2, 3))
    faces = [
        (file.parent, face_worker.measure(file.read_bytes())["faces"][0]["descriptor"])
        for file in folder.glob("*/*")
    ]
    pairs = [(a == b, math.dist(x, y)) for (a, x), (b, y) in itertools.combinations(faces, 2)]

    (folder / "s1/1.png").rename(folder / "s1/IMG 0001.JPG")
    shutil.copy(folder / "s1/2.png", folder / "s1/2 - Copie.png")
    (folder / "s2/mars").mkdir()
    (folder / "s2/3.png").rename(folder / "s2/mars/3.png")
    (folder / "empty").mkdir()
    shutil.copytree(folder / "s1", folder / "__MACOSX")
    for litter in ("s1/.DS_Store", "s1/._2.png", "s2/Thumbs.db", "s2/notes.txt", "liste.xlsx"):
        (folder / litter).write_text("no picture")
    (folder / "s2").rename(folder / "آمال بن صالح")
    (folder / "s3").rename(folder / os.fsdecode(b"H\xe9di"))

    result = evaluate(folder, "--json", "--threshold", "0.7", "--out", tmp_path / "out")
    report = json.loads(result.stdout)
    assert [report[key] for key in ("people", "pictures", "genuine_pairs", "impostor_pairs")] == [3, 9, 9, 27]
    assert len(result.stderr.splitlines()) == 3
    assert all(name in result.stderr for name in ("notes.txt", "liste.xlsx", "Copie"))
    for point in (report, *report["curve"]):
        errors = [same for same, apart in pairs if same != (apart <= point["threshold"])]
        assert (point["false_accepts"], point["false_rejects"]) == (errors.count(False), errors.count(True))
    # With three people, no rate can be vouched for.
    assert report["false_accept_bound"] > 0.6 and report["false_reject_bound"] > 0.6

    with open(tmp_path / "out/curve.csv", encoding="utf-8-sig") as table:
        row = list(csv.DictReader(table, delimiter=";"))[70]
    assert (row["threshold"], int(row["false_accepts"])) == ("0,70", report["false_accepts"])
    curves = ElementTree.parse(tmp_path / "out/curve.svg").findall("{*}polyline")
    assert [bool(curve.get("points")) for curve in curves] == [True, True]


def test_documents_meet_selfies_and_a_picture_with_no_face_is_a_rejection(tmp_path):
    labelled(tmp_path, orl(), (2, 5), documents=[1], selfies=[3])
    (tmp_path / "s2/wall.png").write_bytes(saved(Image.new("L", (40, 40))))
    text = evaluate(tmp_path, "--threshold", "0.55").stdout
    assert "wall.png: No face was found." in text and "document against selfie" in text
    assert "false accepts: 0 in 2 pairs" in text and "false rejects: 1 in 3 pairs" in text
    # One error in two tries is seen one time in twenty at a rate of the root of 0.95.
    assert "under 97.47% with 95% confidence" in text
    assert "takes at least 250 people" in text


def test_frames_go_with_their_selfie_and_are_not_compared_themselves(tmp_path):
    def report(**choice):
        folder = labelled(tmp_path / str(len(choice)), orl(), (1, 3), [1], (6, 7, 8), **choice)
        return json.loads(evaluate(folder, "--json").stdout)

    alone, together = report(), report(has_frames=True)
    assert alone["genuine_pairs"] == together["genuine_pairs"] == 6
    rejects = [sum(point["false_rejects"] for point in each["curve"]) for each in (together, alone)]
    assert rejects[0] < rejects[1]


@pytest.mark.slow
def test_a_folder_with_no_folder_for_each_person_is_refused(tmp_path):
    assert "for each of at least two people" in evaluate(orl() / "s1", status=2).stderr
    labelled(tmp_path, orl(), (1, 2), selfies=[1])
    assert "nobody has two pictures" in evaluate(tmp_path, status=2).stderr
