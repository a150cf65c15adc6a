from tests.support.web import Web, give_roles


async def test_the_page_is_for_operators_and_owners_and_times_a_decision_from_its_opening(shop):
    give_roles(shop)
    run = await shop.run("A2", 400)
    web = Web(shop)
    ana, sue, olga = [await web.browser(name) for name in ("ana", "sue", "olga")]
    await ana.get(f"/requests/{run.waiting[0].id}")
    await shop.decide(run, "approve")

    for allowed in (sue, olga):
        page = (await allowed.get("/report")).text
        assert "<td>1 (100.0%)</td>" in page
        assert "<td>1 of 1</td>" in page
        assert 'href="/report"' in (await allowed.get("/")).text
    assert (await sue.get("/report.csv")).text.startswith('"group","spec"')
    assert [(await ana.get(path)).status_code for path in ("/report", "/report.csv")] == [403, 403]
    assert 'href="/report"' not in (await ana.get("/")).text


async def test_an_owner_sees_no_other_spec(shop):
    text = (shop.root / "specs/refund.spec").read_text()
    (shop.root / "specs/legal-refund.spec").write_text(f"---\nowner: legal\n---\n{text}")
    give_roles(shop)
    await shop.run()
    lee = await Web(shop).browser("lee")

    assert "No runs in this period" in (await lee.get("/report?days=0")).text
    assert "refund" not in (await lee.get("/report.csv")).text
