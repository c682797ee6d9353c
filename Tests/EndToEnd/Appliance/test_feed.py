"""The feed that the core system follows."""
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from support import ok, refused
from support.cases import FeedReader, applicant, settle

FEED = "/kyc/v1/feed"


def test_two_appliances_give_one_feed_with_no_gap(new_appliance):
    first = new_appliance()
    sites, feed = (first, new_appliance(beside=first)), FeedReader(first)
    with ThreadPoolExecutor(4) as pool:
        work = [pool.submit(lambda n=n: settle(applicant(sites[n % 2]).finish())) for n in range(8)]
        while not all(job.done() for job in work):
            for site in sites:
                feed.poll("limit=3", site)
    cancelled = applicant(first)
    ok(cancelled.post("cancel"))
    feed.catch_up()
    assert [feed.of(job.result()) for job in work] == [["submitted", "in_review", "approved"]] * 8
    assert feed.of(cancelled) == ["cancelled"]
    entries, indexes = first.entries(), [item["index"] for item in feed.items]
    assert indexes == sorted(set(indexes))
    for item in feed.items:
        assert (item["time"], item["type"], item["case"]) == tuple(
            entries[item["index"]][name] for name in ("time", "type", "session")
        )


def test_a_long_poll_waits_through_other_entries_and_ends_at_an_item_or_a_stop(new_appliance):
    site = new_appliance()
    feed = FeedReader(site)
    assert feed.poll("wait=1")["items"] == []
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(feed.poll, "wait=25")
        customer = applicant(site)
        assert wait([poll], 0.6).not_done
        ok(customer.post("cancel"))
        assert [item["status"] for item in poll.result()["items"]] == ["cancelled"]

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


def test_the_dba_can_neither_hide_an_item_nor_alter_one(new_appliance):
    site = new_appliance()
    customer = settle(applicant(site).finish(), "reject")
    genuine = FeedReader(site).catch_up().items
    unguarded = "SET session_replication_role = replica; UPDATE vitakyc.audit_entries SET "
    site.sql(unguarded + "type = NULL, session = NULL WHERE session = %s", customer.id)
    assert FeedReader(site).catch_up().items == genuine
    site.sql(unguarded + """line = replace(line, '"status":"rejected"', '"status":"approved"')""")
    refused(site.caller("core").get(FEED), 503)
    site.wait_for_record("E_INTEGRITY")


@pytest.mark.parametrize("query", ["cursor=12", "cursor=-1.00", "wait=301", "wait=soon", "limit=0"])
def test_a_bad_query_is_named(demo, query):
    refused(demo.caller("core").get(f"{FEED}?{query}"), 422, field=query.partition("=")[0])


def test_only_the_core_reads_it(demo):
    refused(demo.staff("supervisor", "compliance").get(FEED), 403, "E_CALLER_FORBIDDEN")
