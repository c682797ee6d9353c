"""How an export words a search."""
from support import ok
from support.exports import Export


def test_a_search_by_name_is_not_exported_as_one_by_number(new_appliance, folder):
    site = new_appliance()
    ok(site.staff("agent").post("/kyc/v1/cases/search", {"q": "Trabelsi"}))
    export = Export.make(site, folder / "export")
    for text in (export.report(), str(export.table())):
        assert "Recherche de dossiers" in text and "Recherche par numéro" not in text
