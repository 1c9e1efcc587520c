"""The player in a real JupyterLab."""

import io
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import recbt as rb
from recbt.views.picture import Picture

expect.set_options(timeout=20_000)
MAZE = "rb.record(rb.solve_maze, rb.Maze.generate(6, 11, seed=3))"
FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
CELLS = [
    "import recbt as rb\n%load_ext recbt",
    MAZE,
    "from ipywidgets.widgets.widget import _instances\nprint(len(_instances), len(Out))",
    FIB + "rb.record(fib, 3).quiz()",
    "%%record\ndef say(x):\n    print(x)\n    return x\nsay('<b>$x$</b><img src=x>')",
    "%%record\ndef down(n):\n    return down(n - 1)\ndown(3)",
]
PIXELS = """image => image.decode().then(async () =>
    [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())])"""


@pytest.fixture(scope="module")
def notebook(lab):
    page = lab.open(CELLS)
    lab.run(page, 0)
    return page


@pytest.fixture
def player(lab, notebook):
    player = lab.run(notebook, 1).locator(".recbt")
    expect(player.locator(".recbt-counter")).to_contain_text("step 0 of")
    player.scroll_into_view_if_needed()
    return player


@pytest.fixture(scope="module")
def picture():
    return Picture(eval(MAZE, {"rb": rb}))


def agree(player, picture, index):
    """The slider, the picture, the sentence and the stack all show this step."""
    step = picture.trace[index]
    cell = f"explore(cell={step.call.args['cell']})"
    expect(player.locator(".recbt-counter")).to_contain_text(f"step {index} of")
    expect(player.locator(".noUi-handle")).to_have_attribute("aria-valuenow", f"{index}.0")
    verb = {"call": f"calls {cell}", "return": f"{cell} returns {step.value}"}[step.event]
    expect(player.locator(".recbt-sentence")).to_contain_text(verb)
    expect(player.locator(".recbt-frame.now")).to_contain_text(cell)
    expect(player.locator(".recbt-panels")).to_contain_text(f"Call stack: {step.depth} calls")
    shown = Image.open(io.BytesIO(bytes(player.locator("img").evaluate(PIXELS))))
    assert np.array_equal(shown, picture.at(step).image())


def printed(output):
    expect(output).to_contain_text(re.compile(r"\d"))
    return output.inner_text()


def drag(player, fraction):
    """Drag the handle fast, and give the step that it was let go at."""
    handle, track = player.locator(".noUi-handle"), player.locator(".noUi-base").bounding_box()
    handle.hover()
    player.page.mouse.down()
    player.page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=25)
    player.page.mouse.up()
    return round(float(handle.get_attribute("aria-valuenow")))


def test_dragging_buttons_and_keys(player, picture):
    size, trace = player.bounding_box(), picture.trace
    index = drag(player, 0.3)
    assert abs(index - 0.3 * len(trace)) < 4
    agree(player, picture, index)
    player.get_by_role("button", name="Next ›").click()
    agree(player, picture, index + 1)
    player.page.keyboard.press("ArrowRight")
    agree(player, picture, index + 2)
    player.get_by_role("button", name="‹ Back").click()
    agree(player, picture, index + 1)

    turns = (s.index for s in trace[index + 2 :] if trace[s.index - 1].event != s.event == "return")
    player.get_by_role("button", name="Next backtrack").click()
    agree(player, picture, turn := next(turns))
    player.get_by_role("button", name="Out").click()
    agree(player, picture, end := trace[turn].call.parent.end)
    player.get_by_role("button", name="Over").click()
    agree(player, picture, trace[end + 1].call.end)
    assert player.bounding_box()["height"] == size["height"] < 660


def test_play_and_pause(player, picture):
    player.locator("select").select_option("Speed 5×")
    player.get_by_role("button", name="▶ Play").click()
    expect(player.locator(".recbt-counter")).to_contain_text(re.compile(r"step \d\d "))
    player.get_by_role("button", name="❚❚ Pause").click()
    expect(player.get_by_role("button", name="▶ Play")).to_be_visible()
    player.page.wait_for_timeout(500)
    index = int(player.locator(".recbt-counter").inner_text().split()[1])
    player.page.wait_for_timeout(500)
    agree(player, picture, index)


def test_running_a_cell_again_leaves_one_picture_and_no_more_widgets(lab, notebook, player):
    before = printed(lab.run(notebook, 2))
    output = lab.run(notebook, 1)
    expect(output.locator("img:visible")).to_have_count(1)
    assert printed(lab.run(notebook, 2)) == before


def test_the_quiz(lab, notebook):
    quiz = lab.run(notebook, 3)
    expect(quiz.locator(".recbt-question")).to_have_text("What does fib(n=3) do next?")
    expect(quiz.locator(".recbt-depth")).to_be_hidden()
    quiz.get_by_role("button", name="Call fib(n=2)").click()
    expect(quiz.locator(".recbt-verdict")).to_have_text("Score: 1 of 1✓ Right: Call fib(n=2).")
    quiz.get_by_role("button", name="Return 1").click()
    expect(quiz.locator(".recbt-verdict")).to_contain_text("Score: 1 of 2✗")
    expect(quiz.locator(".recbt-sentence")).to_have_text("fib(n=2) calls fib(n=1).")


def test_values_appear_as_typed(lab, notebook):
    output = lab.run(notebook, 4)
    output.get_by_role("button", name="Next ›").click()
    expect(output.locator(".recbt-output")).to_have_text("<b>$x$</b><img src=x>")
    notebook.wait_for_timeout(1000)  # time for MathJax to do harm
    expect(output.locator(".recbt-sentence")).to_contain_text("prints “<b>$x$</b><img src=x>”")
    expect(output.locator(".recbt img")).to_have_count(1)


def test_a_finding_leads_to_its_step(lab, notebook):
    output = lab.run(notebook, 5)
    expect(output.locator(".recbt-finding")).to_contain_text("n went 3, 2, 1, 0, -1")
    button = output.get_by_role("button", name="Go to step").last
    button.click()
    expect(output.locator(".recbt-counter")).to_contain_text(button.inner_text()[6:] + " of")


def test_a_saved_notebook_shows_a_still_picture_in_a_new_kernel(lab, notebook, player, tmp_path):
    lab.command(notebook, "docmanager:save")
    nbformat.write(nbformat.read(lab.path, 4), tmp_path / "saved.ipynb")
    page = lab.open(tmp_path / "saved.ipynb")
    expect(lab.output(page, 1).locator("img:visible")).to_have_count(1)
    expect(page.locator(".recbt")).to_have_count(0)
    expect(error := lab.output(page, 1).get_by_text("model not found")).to_be_attached()
    expect(error).to_be_hidden()


def test_a_drag_leaves_no_backlog_on_a_slow_line(lab, picture):
    counting = "player.observe(lambda change: drawn.append(change.new), 'step')"
    cells = [f"import recbt as rb\ndrawn, player = [], {MAZE}.show()\n{counting}\nplayer"]
    page = lab.open([*cells, "print(len(drawn))"], delay=600)
    player = lab.run(page, 0).locator(".recbt")
    player.scroll_into_view_if_needed()
    agree(player, picture, drag(player, 0.8))
    assert int(printed(lab.run(page, 1))) < 13  # of the drag's 25 places
