"""Fixtures for tests in Chromium.

They last for one module only: while Playwright is open it holds this thread's event loop.
"""

import os

import pytest

from tests.browser.lab import NO_CHROMIUM, SCREEN, chromium, find_chromium, jupyterlab


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """An empty page with no network, for file:// addresses."""
    with browser.new_context(viewport=SCREEN, offline=True) as context:
        yield context.new_page()


@pytest.fixture(scope="module")
def lab(browser):
    """A JupyterLab. `lab.open` closes the notebook that was open before."""
    with jupyterlab(browser) as lab:
        yield lab
