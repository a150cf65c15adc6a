"""The web door of a shop project: in process, or on a real port."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from html import unescape

import httpx

from remit.service import tokens
from remit.web.app import create_app
from remit.web.serving import serve
from remit.web.settings import WebSettings

HTML = {"accept": "text/html"}
ROLES = "  support: [sam, sue]\n  legal: [lee]\n  operators: [olga]\n"


def give_roles(shop):
    """sam starts runs, finance approves them, support owns them, and legal has nothing to do with them."""
    shop.change("remit.yaml", "  support: [sam, sue]\n", ROLES)
    shop.change("specs/refund.spec", "# Give", "---\nowner: support\nstarted_by: support\n---\n# Give")


async def published(shop, door):
    """With publishing on, and the refund spec active. finance approves its versions too."""
    shop.add("remit.yaml", "\npublishing: {approver: finance}\n")
    web = await door()
    version = await shop.client.publish("refund", by="olga")
    await shop.client.decide(version.id, "approve", by="ana", text="The first")
    return web


class Web:
    def __init__(self, shop, **environment):
        self.shop, self.deps = shop, shop.backend.deps
        self.app = create_app(shop.backend, WebSettings.from_environment(environment))

    def token(self, person, lifetime=600):
        return tokens.issue(self.deps, person=person, lifetime=lifetime)

    def nobody(self, address="127.0.0.1", base_url="http://localhost", **headers):
        transport = httpx.ASGITransport(self.app, client=(address, 50000))
        return httpx.AsyncClient(transport=transport, base_url=base_url, headers=headers)

    def api(self, person):
        return self.nobody(authorization=f"Bearer {self.token(person)}")

    async def browser(self, person=None, token=None):
        """Signed in by cookie. `csrf` is the value that its forms carry."""
        browser = self.nobody(**HTML)
        signed_in = await browser.post("/sign-in", data={"token": token or self.token(person)})
        assert signed_in.status_code == 303
        browser.csrf = csrf_of(await browser.get("/"))
        return browser


def csrf_of(page):
    return re.search(r'name="csrf" value="(\w+)"', page.text)[1]


def text_of(page, status=200):
    assert page.status_code == status, page.text
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page.text)).split())


async def post(browser, path, values=(), **fields):
    """Sends a form, and follows on to the next page. `values` are its arguments or inputs."""
    data = {"csrf": browser.csrf, **fields, **{f"value:{name}": value for name, value in dict(values).items()}}
    return await browser.post(path, data=data, follow_redirects=True)


@asynccontextmanager
async def serving(backend, *, port=0, sign_in_as=None):
    """Yields the addresses that were announced."""
    lines = asyncio.Queue()
    task = asyncio.create_task(serve(backend, port=port, announce=lines.put_nowait, sign_in_as=sign_in_as))
    task.add_done_callback(lambda _: lines.put_nowait(None))  # a failure to start is raised below
    try:
        yield [(await lines.get()).split()[-1] for _ in range(2 if sign_in_as else 1)]
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
