"""A real browser on the pages of a project."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.web import serving

PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 800}


class Browser:
    def __init__(self, web, url, chromium):
        self.web, self.url, self.chromium = web, url, chromium
        self.complaints = []  # of any page's scripts, and of its content security policy

    async def page(self, **options):
        page = await self.chromium.new_page(**{"base_url": self.url, "viewport": PHONE} | options)
        page.on("pageerror", self.complaints.append)
        page.on("console", lambda said: "Failed to load resource" in said.text or self.complaints.append(said.text))
        return page

    async def open(self, person, path="/", **options):
        """Signed in, as a person would."""
        page = await self.page(**options)
        await page.goto(path)
        await page.get_by_label("Personal token").fill(self.web.token(person))
        await page.keyboard.press("Enter")
        await page.get_by_role("navigation", name="Main").wait_for()
        return page


@asynccontextmanager
async def browsing(web, chromium, port=0):
    expect.set_options(timeout=60_000)
    async with serving(web.shop.backend, port=port) as (url,), async_playwright() as playwright:
        browser = Browser(web, url, await playwright.chromium.launch(executable_path=chromium))
        try:
            yield browser
        finally:
            await browser.chromium.close()
    assert browser.complaints == []


async def press(page, name, role="button"):
    """Returns once the next page has come."""
    async with page.expect_navigation():
        await page.get_by_role(role, name=name, exact=True).first.click()


async def words_on(page):
    """Those that can be seen without opening anything."""
    return " ".join((await page.get_by_role("main").inner_text()).split())
