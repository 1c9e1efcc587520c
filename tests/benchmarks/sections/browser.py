"""In a real JupyterLab: from a key press to the new picture, and from a drag to its last one."""

from pathlib import Path
from statistics import median

from tests.benchmarks.measuring import Row
from tests.browser.lab import chromium, jupyterlab

CELLS = [
    f"import sys; sys.path.insert(0, {str(Path(__file__).parents[3])!r})\n"
    "from ipywidgets import IntSlider, interact\n"
    "from IPython.display import Image, display\n"
    "from tests.benchmarks.figures import *\n"
    "trace = maze_trace()\n"
    "known = stacks(trace, range(len(trace)))",
    "trace.show(step=150)",
    "slider = IntSlider(150, max=len(trace) - 1)\n"
    "interact(lambda step: display(Image(new_figure(known[step]))), step=slider);",
    # The floor: a slider that only swaps between two pictures that were drawn beforehand.
    "import ipywidgets\n"
    "ready = [new_figure(known[step]) for step in (150, 151)]\n"
    "image, bare = ipywidgets.Image(value=ready[0]), IntSlider()\n"
    "ipywidgets.dlink((bare, 'value'), (image, 'value'), lambda step: ready[step % 2])\n"
    "ipywidgets.VBox([bare, image])",
]
PRESSES = [  # the player draws ahead in the direction of travel, which helps only the first
    ("key press to new picture, stepping on", ["ArrowRight"] * 21),
    ("key press to new picture, turning round", ["ArrowLeft", "ArrowRight"] * 8),
]
# Load events do not bubble, but they can be caught on the way down.
WATCH = """window.times = {};
for (const name of ["keydown", "mouseup", "load"])
    document.addEventListener(name, () => { times[name] = performance.now() }, true)"""


def key_press(page, output, key):
    output.locator(".noUi-handle").focus()
    page.wait_for_timeout(300)  # for the page to stop scrolling
    page.evaluate("times = {}")
    page.keyboard.press(key)
    page.wait_for_function("times.load > times.keydown", polling=50)
    page.wait_for_timeout(150)
    return page.evaluate("times.load - times.keydown") / 1000


def drag(page, output, fraction):
    track = output.locator(".noUi-base").bounding_box()
    output.locator(".noUi-handle").hover()
    page.mouse.down()
    page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=30)
    page.mouse.up()
    page.wait_for_timeout(1500)
    return max(page.evaluate("times.load - times.mouseup") / 1000, 0.001)


def rows():
    with chromium() as browser, jupyterlab(browser) as lab:
        for delay in 0, 150:
            page = lab.open(CELLS, delay=delay)
            lab.run_all(page)
            page.evaluate(f"() => {{ {WATCH} }}")
            outputs = [lab.output(page, cell) for cell in (1, 2, 3)]
            for work, keys in () if delay else PRESSES:
                turns = [[key_press(page, output, key) for output in outputs] for key in keys]
                ours, theirs, floor = map(median, zip(*turns, strict=True))
                yield Row(work, ours, "interact", theirs, 3, f"the floor is {theirs / floor:.1f}×")
            outputs[0].scroll_into_view_if_needed()
            settled = median(drag(page, outputs[0], to) for to in (0.9, 0.1, 0.8, 0.2, 0.7))
            yield Row(f"end of a drag to its picture, {delay} ms away", settled)
