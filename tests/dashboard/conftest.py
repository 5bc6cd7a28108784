import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


# Not for the session: Playwright's event loop would stay in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    assert program, "These tests need `chromium` on PATH."
    with sync_playwright() as playwright:
        alias = "--host-resolver-rules=MAP touchline.localhost 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[alias])


@pytest.fixture
def page(browser, system):
    """Fails the test on a script error, a breach of the policy or a request to another site."""
    faults = []
    with browser.new_context(base_url=system.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on("request", lambda sent: f":{system.port}/" in sent.url or faults.append(sent.url))
        yield page
    assert faults == []
