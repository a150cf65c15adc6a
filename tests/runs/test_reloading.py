"""A worker, and the web door, follow edits of the project."""

import pytest

from remit.errors import InvalidProject
from remit.project import Project
from tests.support.shop_project import until
from tests.support.web import Web, give_roles

SENDING = 'with faulty("issue_refund"):'


def with_fee(shop, code):
    shop.change("tools.py", SENDING, f"{code}\n    {SENDING}")


@pytest.mark.parametrize("where", ["the tools file", "a module", "a module that a call imports"])
async def test_a_run_started_after_an_edit_is_sent_by_the_new_code(shop, where):
    rates = "_".join(where.split())  # a name of its own, as earlier tests' projects are still on the path
    (shop.root / rates).mkdir()
    shop.add(f"{rates}/fees.py", "FEE = 1\n")
    if where == "a module":
        shop.add("tools.py", f"\nfrom {rates} import fees\n")
    lazily = f"from {rates} import fees; " * (where == "a module that a call imports")
    with_fee(shop, "amount += 1" if where == "the tools file" else f"{lazily}amount += fees.FEE")
    await shop.run("A1", 30)

    shop.change(*(("tools.py", "+= 1", "+= 2") if where == "the tools file" else (f"{rates}/fees.py", "1", "2")))
    await shop.run("A2", 30)

    assert shop.refunds == [31, 32]


async def test_a_broken_edit_stops_work_but_not_an_effect_under_way_and_mending_it_is_enough(shop, caplog):
    shop.fault("issue_refund", "hang before")
    run = await shop.start("A1", 30)
    await until(lambda: "hanging" in shop.log)

    shop.add("tools.py", "\ndef (\n")
    shop.add("remit.yaml", "\nrolls: {}\n")
    await until(lambda: "until the project is mended: remit.yaml" in caplog.text)
    shop.release()
    await until(lambda: shop.entries(run, "receipt"))
    shop.change("remit.yaml", "rolls: {}", "")
    await until(lambda: "is not valid Python" in caplog.text)
    assert not (await shop.client.show(run)).exit

    shop.change("tools.py", "def (", "")
    assert ((await shop.ended(run)).verification, shop.refunds) == ("verified", [30])


async def test_the_web_door_has_the_roles_and_specs_of_the_files(shop):
    give_roles(shop)
    await shop.open(worker=False)
    sam = Web(shop).api("sam")
    assert (await sam.get("/api/specs/refund")).json()["may_start"]

    shop.change("specs/refund.spec", "started_by: support", "started_by: legal")
    assert not (await sam.get("/api/specs/refund")).json()["may_start"]
    shop.change("remit.yaml", "support: [sam, sue]", "support: [sam, sue")
    assert (await sam.get("/api/me")).status_code == 409
    shop.change("remit.yaml", "support: [sam, sue", "support: [sue]")
    assert (await sam.get("/api/me")).json()["roles"] == []


API = "openapi: 3.0.0\npaths: {$ref: paths.yaml}\n"
PATHS = "/a: {get: {operationId: a, responses: {'200': {description: x}}}}\n"


@pytest.mark.parametrize(
    ("file", "matters"),
    [("api.yaml", 1), ("paths.yaml", 1), ("more/a.yaml", 1), ("more/b.yaml", 1), ("more/.#a.yaml", 0), ("x.db", 0)],
)
def test_a_project_knows_what_it_was_loaded_from(tmp_path, file, matters):
    (tmp_path / "more").mkdir()
    configuration = "include: more/*\ntools: [{openapi: {spec: api.yaml, url: 'http://localhost'}}]\n"
    for name, text in {"remit.yaml": configuration, "api.yaml": API, "paths.yaml": PATHS, "more/a.yaml": ""}.items():
        (tmp_path / name).write_text(text)
    project = Project.find(tmp_path)
    assert "a" in project.tools.specs
    assert not project.watch.changed()

    with (tmp_path / file).open("a") as opened:
        opened.write("# more\n")

    assert project.watch.changed() == matters
    project.close()


async def test_nobody_decides_while_the_roles_cant_be_read(shop):
    run = await shop.run("A2", 400)
    shop.add("remit.yaml", "\nrolls: {}\n")
    with pytest.raises(InvalidProject):
        await shop.decide(run, "approve")
