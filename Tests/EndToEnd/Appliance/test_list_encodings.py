"""A list in a legacy encoding is refused until the encoding is stated, which the list then remembers."""
from support.lists import HEADINGS, ROWS, as_csv, crowd, load, show

LEGACY = as_csv(encoding="cp1256")


def test_a_command_states_the_encoding_once(new_appliance):
    site = new_appliance(start=False)
    site.init()
    error = load(site, LEGACY, status=1)["error"]
    assert "line 1: it is not UTF-8" in error and "windows-1256" in error and "--encoding" in error
    version = load(site, as_csv())["version"]
    # The same people again, which only makes the list remember.
    stated = load(site, LEGACY, "--encoding", "windows-1256")
    assert stated["changed"] and stated["version"] == version
    assert not load(site, LEGACY)["changed"]
    assert load(site, as_csv([*ROWS, *crowd(1)]))["reading"]["format"] == "CSV, UTF-8, semicolons"
    assert show(site)["items"][0]["encoding"] == "windows-1256"
    assert "not UTF-8" in load(site, LEGACY, file="autre.csv", status=1)["error"]

    national = as_csv([HEADINGS, *ROWS], ["القائمة الوطنية"], encoding="cp1256")
    assert load(site, national, "--encoding", "cp1256", file="mars.csv")["name"] == "cnlct"
    assert load(site, national, file="avril.csv")["name"] == "cnlct"


def test_the_api_names_the_parameter_and_remembers(new_appliance):
    site = new_appliance()

    def put(query=""):
        return site.staff("compliance").put(f"/kyc/v1/lists/ancienne?locale=ar{query}", data=LEGACY)

    refusal = put()
    assert refusal.status_code == 422
    assert [error["field"] for error in refusal.json()["errors"]] == ["السطر 1", "encoding"]
    assert put("&encoding=ebcdic").json()["errors"][0]["field"] == "encoding"
    version = put("&encoding=windows-1256").json()["version"]
    again = put().json()
    assert again["version"] == version and "Windows-1256" in again["reading"]["notes"][0]
