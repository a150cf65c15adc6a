"""The Gitea example, against a real Gitea and through its own Swagger document."""

import shutil
from itertools import count, takewhile
from pathlib import Path

import httpx
import pytest

from tests.support.command_line import call
from tests.support.gitea import gitea

EXAMPLE = Path(__file__).parents[2] / "specs/gitea"
MANY = 33  # a page holds 30


def everything(api, path):
    pages = (api.get(path, params={"page": page}).json() for page in count(1))
    return [item for items in takewhile(bool, pages) for item in items]


def access(api, user):
    """From the lists of people, which the example itself does not read."""

    def holds(path):
        return user in [person["login"] for person in everything(api, path)]

    teams, repos = everything(api, "/orgs/acme/teams"), everything(api, "/orgs/acme/repos")
    return (
        holds("/orgs/acme/members"),
        sum(holds(f"/teams/{team['id']}/members") for team in teams),
        sum(holds(f"/repos/acme/{repo['name']}/collaborators") for repo in repos),
    )


def populate(api):
    api.post("/orgs", json={"username": "acme"})
    for user in ("eve", "bob"):
        api.post("/admin/users", json={"username": user, "email": f"{user}@example.com", "password": "not-a-secret-1"})
    for number in range(MANY):
        team = api.post("/orgs/acme/teams", json={"name": f"t{number}", "units_map": {"repo.code": "read"}}).json()
        api.post("/orgs/acme/repos", json={"name": f"r{number}", "private": True})
        for user in ("eve", "bob") if number == 0 else ("eve",):
            api.put(f"/teams/{team['id']}/members/{user}")
            api.put(f"/repos/acme/r{number}/collaborators/{user}", json={})


@pytest.mark.timeout(480)
def test_a_member_of_more_teams_and_repositories_than_a_page_holds_is_offboarded(
    program, embedded, tmp_path, monkeypatch
):
    project = shutil.copytree(EXAMPLE, tmp_path / "project", ignore=shutil.ignore_patterns(".remit"))
    with gitea(program("gitea"), tmp_path / "gitea") as (url, token, api):
        monkeypatch.setenv("GITEA_URL", url)
        monkeypatch.setenv("GITEA_TOKEN", token)
        (project / "swagger.json").write_bytes(httpx.get(f"{url}/swagger.v1.json").content)
        populate(api)
        first_pages = [len(api.get(f"/orgs/acme/{what}").json()) for what in ("teams", "repos")]
        assert (first_pages, access(api, "eve")) == ([30, 30], (True, MANY, MANY))
        checked = call(project, "check")
        assert (checked.code, checked.err) == (0, "")

        goals = (project / "offboard-member.spec").read_text().partition("## How We Get There")[0]
        (project / "is-gone.spec").write_text(goals)
        before = call(project, "run", "is-gone", "-i", "org=acme", "-i", "user=eve", "--json").json
        assert [goal["status"] for goal in before["goals"]] == ["unmet"] * 3

        asked = call(project, "run", "offboard-member", "-i", "org=acme", "-i", "user=eve", "--as", "bo", "--json")
        assert ([len(one["items"]) for one in asked.json["waiting"]], access(api, "eve")) == (
            [2 * MANY],
            (True, MANY, MANY),
        )
        assert "it needs the user's manager" in call(project, "approve", asked.request, "--as", "milo").err

        run = call(project, "approve", asked.request, "--as", "maya", "--json")

        assert (run.code, run.json["verification"]) == (0, "verified")
        assert (access(api, "eve"), access(api, "bob")) == ((False, 0, 0), (True, 1, 1))
