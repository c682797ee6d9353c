"""The feed that the core system follows."""
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from support import ok, refused
from support.cases import FeedReader, applicant

FEED = "/kyc/v1/feed"


def test_a_long_poll_waits_through_other_entries_and_ends_at_an_item_or_a_stop(new_appliance):
    site = new_appliance()
    feed = FeedReader(site)
    assert feed.poll("wait=1")["items"] == []
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(feed.poll, "wait=25")
        customer = applicant(site)
        assert wait([poll], 0.6).not_done
        ok(customer.post("cancel"))
        [item], [entry] = poll.result()["items"], customer.entries("session.cancelled")
        assert (item["status"], item["case"]) == ("cancelled", customer.id)
        assert all(item[name] == entry[name] for name in ("index", "time", "type"))

        poll = pool.submit(feed.poll, "wait=300")
        assert wait([poll], 0.6).not_done
        site.process.terminate()
        assert poll.result()["items"] == []


def test_a_cursor_from_another_history_is_refused(demo, new_appliance):
    site = new_appliance()
    applicant(site).finish()
    short, long = (FeedReader(each).catch_up().cursor for each in (site, demo))
    for reader, cursor in ((demo, short), (site, long)):
        refused(reader.caller("core").get(f"{FEED}?cursor={cursor}"), 409, field="cursor")


@pytest.mark.parametrize("query", ["cursor=12", "cursor=-1.00", "wait=301", "wait=soon", "limit=0"])
def test_a_bad_query_is_named(demo, query):
    refused(demo.caller("core").get(f"{FEED}?{query}"), 422, field=query.partition("=")[0])


def test_only_the_core_reads_it(demo):
    refused(demo.staff("supervisor", "compliance").get(FEED), 403, "E_CALLER_FORBIDDEN")
