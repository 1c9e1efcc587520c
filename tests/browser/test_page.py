"""The exported web page, from disk, with no network."""

from playwright.sync_api import expect

import recbt as rb
from tests.programs import node, show_after

HOSTILE = [
    "</script><script>window.hit=1</script>",
    "<img src=x onerror=hit=1>",
    "<!-- $title ${x}",
]


def test_the_page_scrubs_and_labels_stay_text(page, tmp_path):
    trace = rb.record(show_after, node("top", *map(node, HOSTILE)))
    trace.save(tmp_path / "run.html")
    problems = []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda r: r.url.endswith("run.html") or problems.append(r.url))
    page.goto((tmp_path / "run.html").as_uri())
    first = page.locator("#picture").get_attribute("src")

    page.locator("#slider").fill("8")
    expect(page.locator("#counter")).to_have_text("step 8 of 11 · depth 2")
    assert page.locator(".recbt-output").inner_text() == trace[8].output == " ".join(HOSTILE) + " "
    expect(page.locator(".recbt-code .now")).to_contain_text('print(tree["data"], end=" ")')
    assert page.locator("#picture").get_attribute("src") != first
    assert page.locator("#picture").evaluate("i => i.decode().then(() => i.naturalWidth)") == 900

    page.keyboard.press("ArrowLeft")
    expect(page.locator("#counter")).to_contain_text("step 7 of")
    page.get_by_role("button", name="Over").click()
    expect(page.locator("#counter")).to_contain_text("step 9 of")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#counter")).to_contain_text("step 11 of")
    assert page.evaluate("window.hit") is None and problems == []
    assert page.locator("img").count() == 1
