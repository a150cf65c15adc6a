"""A fact is whole, or it is unreadable."""

import json

import pytest

from remit.project import Project
from remit.tools import pages as paging
from remit.tools.answers import ServerError
from tests.support.service import Service, content, document, parameter

ALL = [{"id": number} for number in range(1, 8)]
BY_NUMBER = {"items": "answer", "next": "size(answer) == 0 ? null : {'page': args.?page.orValue(1) + 1}"}
BY_CURSOR = {
    "items": "answer.data",
    "next": "answer.has_more ? {'starting_after': answer.data[size(answer.data) - 1].id} : null",
}
BY_HEADER = {"next": "'X-Next-Page' in headers ? {'page': int(headers['x-next-page'])} : null"}
PAGED = document(parameters=[parameter("page"), parameter("starting_after")], responses={"200": {}, "404": {}})


def numbered(request, wrap=list):
    page = int(request.query.get("page", 1))
    return 200, wrap(ALL[3 * page - 3 : 3 * page]), {}


def linked(request, wrap=list, origin=""):
    page = int(request.query.get("page", 1))
    links = f'<{origin}/things?page=1>; rel="first", <{origin}/things?a=b;c,d&page={page + 1}>; rel="next last"'
    return *numbered(request, wrap)[:2], {"Link": links} if page < 3 else {}


def by_cursor(request):
    after = int(request.query.get("starting_after", 0))
    return 200, {"data": ALL[after : after + 3], "has_more": after + 3 < len(ALL)}, {}


def by_header(request):
    page = int(request.query.get("page", 1))
    return *numbered(request)[:2], {"X-NEXT-PAGE": str(page + 1)} if page < 3 else {}


@pytest.mark.parametrize(
    ("answer", "pages"),
    [
        (linked, None),
        (linked, "link"),
        (linked, "none"),
        (lambda request: linked(request, lambda items: {"rows": items}), {"items": "answer.rows"}),
        (numbered, BY_NUMBER),
        (by_cursor, BY_CURSOR),
        (by_header, BY_HEADER),
    ],
)
def test_every_page_is_read(api, service, answer, pages):
    service.answer = answer
    assert api(PAGED, pages={"it": pages} if pages else {}).read("it", {}) == ALL


def test_linked_objects_that_each_hold_one_list_stay_one_object(api, service):
    service.answer = lambda request: linked(request, lambda items: {"count": 7, "rows": items})
    assert api(PAGED).read("it", {}) == {"count": 7, "rows": ALL}


def test_a_link_keeps_the_headers_and_the_urls_own_query(api, service):
    service.answer = linked
    api(PAGED, {"url": f"{service.url}?key=k", "headers": {"X-Team": "t"}}).read("it", {})
    assert [(request.query["key"], request.headers["X-Team"]) for request in service.seen] == [("k", "t")] * 3


def test_a_link_to_another_origin_is_not_followed_and_leaves_the_list_unread(api, service):
    with Service() as other:
        service.answer = lambda request: linked(request, origin=other.url)
        with pytest.raises(Exception, match="another origin"):
            api(PAGED).read("it", {})
        assert other.seen == []


@pytest.mark.parametrize(
    ("answer", "pages", "said"),
    [
        (lambda request: (500, {}, {}) if "page" in request.query else linked(request), "link", "HTTP 500"),
        (lambda request: (404, {}, {}) if "page" in request.query else linked(request), "link", "not all lists"),
        (lambda request: (404, {}, {}) if "page" in request.query else linked(request), BY_NUMBER, "gave no list"),
        (lambda request: (200, ALL, {}), BY_NUMBER, "same page twice"),
        (lambda request: (200, [], {"Link": "</things?page=2>; rel=next"}), "link", "same page twice"),
        (lambda request: (200, [request.query], {}), BY_NUMBER, "more than 20 pages"),
        (lambda request: (200, {"data": ALL}, {}), BY_CURSOR, "neither arguments nor null"),
        (lambda request: (200, {"rows": ALL, "total": 8}, {}), "none", "its `total`"),
        (lambda request: (200, {"rows": ALL, "isLast": False}, {}), "link", "its `isLast`"),
        (lambda request: (200, {"rows": [], "meta": {"paging": {"total_pages": 2}}}, {}), "link", "`total_pages`"),
        (lambda request: (200, ALL, {"Content-Range": "0-6/50"}), "link", "its header `Content-Range`"),
        (lambda request: (200, {"rows": ALL, "cursor": "c"}, {}), "none", "its `cursor`"),
        (by_cursor, "none", "its `has_more`"),
        (by_header, "link", "its header `X-NEXT-PAGE`"),
        (lambda request: (200, ALL, {"X-Total-Count": "8"}), "link", "its header `X-Total-Count`"),
        (lambda request: (200, {"rows": [], "response_metadata": {"next_cursor": "c"}}, {}), "none", "`next_cursor`"),
    ],
)
def test_a_list_that_is_not_whole_is_unreadable(api, service, monkeypatch, answer, pages, said):
    monkeypatch.setattr(paging, "MAX_PAGES", 20)
    service.answer = answer
    with pytest.raises(ServerError, match=said):
        api(PAGED, pages={"it": pages}).read("it", {})


def test_a_total_is_no_sign_of_more_where_it_is_met_or_the_answer_is_no_list(api, service):
    service.answers(200, {"rows": ALL, "total": 7}, {"X-Total-Count": "7"})
    assert api(PAGED, pages={"it": {"items": "answer.rows.filter(r, r.id == 1)"}}).read("it", {}) == ALL[:1]
    service.answers(200, order := {"lines": ALL, "total": 250})
    assert api(document()).read("it", {}) == order


def test_one_page_is_enough_for_an_executor_or_where_next_says_so(api, service):
    service.answer = by_cursor
    first = {"data": ALL[:3], "has_more": True}
    assert api(PAGED).get("it").send({}, "").result() == first
    assert api(PAGED, pages={"it": {"next": "null"}}).read("it", {}) == first


def test_a_short_pause_between_pages_does_not_start_the_list_again(api, service):
    service.answer = lambda request: (429, {}, {"Retry-After": "0"}) if len(service.seen) == 2 else linked(request)
    assert api(PAGED).read("it", {}) == ALL
    assert [request.query.get("page") for request in service.seen] == [None, "2", "2", "3"]


def test_a_lookup_finds_what_is_on_a_later_page(api, service):
    service.answer = by_cursor
    both = {"openapi": "3.0.3", "paths": PAGED["paths"] | {"/pay": {"post": {"operationId": "pay"}}}}
    lookup = {"call": "it", "found": "answer.filter(r, string(r.id) == operation_id)[?0].orValue(null)"}
    pay = api(both, pages={"it": BY_CURSOR}, effects={"pay": {"lookup": lookup}}).get("pay")
    assert (pay.lookup({}, "7").result(), pay.lookup({}, "8").result()) == ({"id": 7}, None)


def checked(folder, api, entry="", facts="facts: {things: {read: it}}", goal="size(things) > 0"):
    api["paths"]["/pay"] = {"post": {"operationId": "pay"}}
    (folder / "api.json").write_text(json.dumps(api))
    (folder / "remit.yaml").write_text(f"tools:\n  - openapi: {{spec: api.json, url: x}}\n    {entry}\n{facts}\n")
    (folder / "job.spec").write_text(f"## Where We Need to Be\n- `{goal}`\n")
    return Project.find(folder).check()[1]


@pytest.mark.parametrize("name", ["page", "per_page", "PageToken", "cursor", "$skip", "startAt", "limit", "page[size]"])
def test_check_refuses_a_fact_whose_paging_is_unknown_and_shows_what_to_write(tmp_path, name):
    [error] = checked(tmp_path, document(parameters=[parameter(name)]))
    assert (error.code, error.line, f"`it` takes `{name}`" in error.message) == ("unknown-paging", 4, True)
    assert checked(tmp_path, document(parameters=[parameter(name)]), "pages: {it: none}") == []


def test_what_check_shows_for_numbered_pages_is_right_as_it_stands(tmp_path):
    [error] = checked(tmp_path, document(parameters=[parameter("limit"), parameter("page")]))
    assert BY_NUMBER["next"] in error.help
    assert checked(tmp_path, document(parameters=[parameter("page")]), error.help.split("`")[3]) == []


def test_check_refuses_such_a_lookup_too_but_the_tools_still_load_for_open_runs(tmp_path):
    entry = "effects: {pay: {lookup: {call: it}}}"
    [error] = checked(tmp_path, document(parameters=[parameter("page")]), entry, facts="", goal="true")
    assert error.message.startswith("a lookup of `pay` could be one page")
    assert Project.find(tmp_path).tools.get("pay") is not None


@pytest.mark.parametrize(
    "api",
    [
        document(parameters=[parameter("page")], responses={"200": {"headers": {"link": {}}}}),
        document(parameters=[parameter("after", schema={"type": "string", "format": "date"}), parameter("pager")]),
    ],
)
def test_check_passes_a_document_that_lists_links_or_no_paging(tmp_path, api):
    assert checked(tmp_path, api) == []


def test_check_knows_the_fields_of_the_items(tmp_path):
    rows = {"type": "array", "items": {"properties": {"id": {}}}}
    api = document(responses={"200": content({"properties": {"data": rows}})})
    [error] = checked(tmp_path, api, "pages: {it: {items: answer.data}}", goal="things.exists(t, t.idd == 1)")
    assert error.help == "did you mean `id`?"


def test_a_partial_list_inside_an_object_is_not_taken_for_the_whole(api, service):
    whole, partial = {"data": [1, 2], "has_more": False}, {"data": [1, 2], "has_more": True}
    service.answers(200, {"id": "i1", "taxes": whole, "lines": partial})
    tools = api(document())
    assert tools.read("it", {}) == {"id": "i1", "taxes": whole, "lines": {"data": None, "has_more": True}}
    assert tools.get("it").send({}, "").result()["lines"] == partial
