"""Finding requests and runs, and each person's own among many."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from remit.audit.erasure import erase
from remit.errors import UsageError
from remit.ledger import LedgerUnavailable, requests, terms
from remit.service import delegations, inbox, runs, search
from remit.service.caller import Caller
from remit.service.search import Filter
from tests.support.driver import Driver, person
from tests.support.shop_project import call
from tests.support.web import give_roles

pytestmark = pytest.mark.postgres


@pytest.fixture(params=[terms.FEW, 1], ids=["few matches", "many matches"])
def driver(shop_files, monkeypatch, request):
    monkeypatch.setattr(terms, "FEW", request.param)
    give_roles(shop_files)
    with closing(Driver(shop_files, monkeypatch)) as driver:
        yield driver


def as_(driver, name):
    server = SimpleNamespace(place=lambda: (None, "default"))
    return Caller(driver.deps, lambda: server, name, "web", operator=name == "olga")


def asked(driver, name="ana", mine=True, **only):
    return [one.run for one in inbox.page(as_(driver, name), mine=mine, only=Filter(**only), limit=50).items]


def found(driver, words, name="sue", **options):
    return [
        one.id for one in runs.page(as_(driver, name), spec=None, state=None, words=words, limit=50, **options).items
    ]


def refund(driver, id, amount=400, reason="late", **options):
    return driver.run(
        "A4", amount, id=id, script=[call("issue_refund", order_id="A4", amount=amount, reason=reason)], **options
    )


def test_words_are_found_as_people_type_them(driver):
    refund(driver, "one", 950.5, "For José O'Neil-Straße, ticket T20, total 1,250.00")
    refund(
        driver, "two", 400, "山田太郎 100%_sure Łukasz S\u00f8ren \u0131rmak soft\u00adhyphen 101,102,103 नमस्ते Жизнь"
    )
    for words, ids in {
        **dict.fromkeys(["JOSE", "josé strasse", "o\u2019nei", "$950.50", "t20", "1250", "1,250 ticket"], "one"),
        **dict.fromkeys(["山田", "400", "100%", "lukasz soren IRMAK", "softhyphen", "102", "नमस्ते", "ЖИЗ"], "two"),
        **dict.fromkeys(["issue refund", "order A4", "money", "sam", "finance", " "], "one two"),
        **dict.fromkeys(["T2", "40", "jose 400", "%", "_", "\0", ":role:'finance' zed", "' or 1=1"], ""),
    }.items():
        assert asked(driver, words=words) == ids.split(), words
    with pytest.raises(UsageError, match="at most 12 words"):
        asked(driver, words=" ".join(map(str, range(13))))


def test_filters_narrow_and_a_closed_request_is_gone(driver):
    run = refund(driver, "one")
    assert asked(driver, spec="refund", kind="approval", risk="medium", tool="issue_refund") == ["one"]
    assert [asked(driver, **{name: "other\0"}) for name in Filter._fields] == [[]] * 5
    driver.decide(run, "reject")
    assert asked(driver, words="A4") == []


def test_a_run_is_found_by_its_inputs_as_they_are_now_and_only_by_those_who_may_see_it(driver):
    run = driver.run("A2", 400, id="first")
    assert (found(driver, "a2"), found(driver, "a2", "lee"), asked(driver, "lee", None, words="a2")) == (
        ["first"],
        [],
        [],
    )
    driver.amend(run.id, order_id="A4")
    assert (found(driver, "a2"), found(driver, "a4")) == ([], ["first"])
    at = run.started_at.timestamp()
    assert [found(driver, "", started=span) for span in [(at - 1, at + 1), (0, at - 1), (at + 1, at + 2)]] == [
        ["first"],
        [],
        [],
    ]


def test_paging_loses_and_repeats_nothing_among_those_of_others(driver, monkeypatch):
    monkeypatch.setattr(inbox, "SCANNED", 1)
    driver.shop.change("remit.yaml", "[sam, sue]", "[sam, sue, ana]")
    driver.reopen()
    for number, by in enumerate(["sam"] * 5 + ["ana", "sam", "ana", "ana", "ana"] + ["sam"] * 4 + ["ana"]):
        refund(driver, f"{by}{number}", by=by)
    for mine, expected in ((False, [5, 7, 8, 9, 14]), (True, [0, 1, 2, 3, 4, 6, 10, 11, 12, 13])):
        pages = [inbox.page(as_(driver, "ana"), mine=mine, only=Filter("late"), limit=2)]
        while pages[-1].next:
            pages.append(inbox.page(as_(driver, "ana"), mine=mine, only=Filter("late"), limit=2, cursor=pages[-1].next))
        assert [int(one.run[3:]) for page in pages for one in page.items] == expected


def test_a_request_is_in_the_inbox_of_everyone_who_can_decide_it_before_and_after_it_is_indexed(driver):
    shop = driver.shop
    shop.change(
        "remit.yaml",
        "finance: [ana, ben, cy]",
        "finance: {members: [ana, ben], respond_within: 1 hour, fallback: legal}",
    )
    shop.add("remit.yaml", "\npeople:\n  the customer: order.email\n")
    shop.change("specs/refund.spec", "May tag the order.", "May tag the order, with approval from the customer.")
    shop.change(
        "specs/refund.spec", "May read the catalogue.", "May read the catalogue, with confirmation from the requester."
    )
    shop.change("specs/refund.spec", "owner: support\n", "")
    driver.reopen()
    refund(driver, "role")
    driver.run("A2", id="named", script=[call("add_tag", order_id="A2", tag="x")])
    driver.run(id="requester", script=[call("read_page", number=1)])
    shop.fault("send_email", "fail after")
    driver.run(id="operator")
    for away, stand_in in (("ben", "zed"), ("a2@example.com", "yan")):
        delegations.delegate(as_(driver, away), away, stand_in, "2090-01-01")
    driver.skip(7200)
    people = ["ana", "lee", "zed", "A2@Example.com", "yan", "sam", "olga", "sue"]
    expected = [["role"]] * 3 + [["named"]] * 2 + [["requester"], ["operator"], []]

    assert [asked(driver, name) for name in people] == expected
    assert search.index_some(as_(driver, "olga"), "request") and not driver.read(terms.due, "request", 1)
    assert [asked(driver, name) for name in people] == expected


def test_an_erased_value_leaves_the_index(driver):
    driver.shop.change("tools.py", '    changes=["refunds"],', '    changes=["refunds"],\n    sensitive=["order_id"],')
    driver.shop.sql("insert into orders values ('Zanzibar', 'delivered', 80, 'z@example.com', '')")
    driver.reopen()
    run = driver.run("Zanzibar", id="marked")
    assert found(driver, "zanzibar") == ["marked"]
    erase(driver.deps, run.id, person("olga"))
    assert [one for one in driver.read(terms.rows.where) if "zanzibar" in one.term] == []
    assert (found(driver, "zanzibar"), found(driver, "marked")) == ([], ["marked"])


def test_a_change_made_while_a_row_is_read_for_the_index_is_not_lost(driver):
    run = driver.run("A2", 400, id="first")
    marks = driver.read(terms.due, "run", 9)
    driver.amend(run.id, order_id="A4")
    with driver.deps.ledger.writing() as db:
        terms.replace(db, marks, {"first": {"a2"}})
    assert (found(driver, "a2"), found(driver, "a4")) == ([], ["first"])
    with driver.deps.ledger.writing() as db:
        terms.replace(db, marks, {"first": {"a2"}})  # by a slower worker
    assert found(driver, "a2") == []


def test_a_damaged_row_stops_no_search(driver, caplog):
    refund(driver, "one")
    broken = refund(driver, "two").waiting[0].id
    with driver.deps.ledger.writing() as db:
        db.execute(requests.rows.table.update().where(requests.rows.c.id == broken).values(kind="nonsense"))
    assert asked(driver, words="late") == ["one"] and broken in caplog.text


def test_a_row_that_an_outage_kept_from_the_index_is_found_afterwards(driver, monkeypatch):
    def unreachable(*_):
        raise LedgerUnavailable("every connection to the ledger is busy")

    refund(driver, "one")
    with monkeypatch.context() as patched:
        patched.setattr(search, "find_run", unreachable)
        with pytest.raises(LedgerUnavailable):
            found(driver, "A4")
    assert found(driver, "A4") == ["one"]
