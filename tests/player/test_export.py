from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import recbt as rb
from tests.programs import fib


@pytest.fixture(scope="module")
def trace():
    return rb.record(fib, 4)


def test_a_step_as_png_and_svg(trace, tmp_path):
    trace.save(tmp_path / "a.PNG", step=3)
    trace.save(tmp_path / "b.png")
    trace.save(tmp_path / "c.svg")
    with Image.open(tmp_path / "a.PNG") as third, Image.open(tmp_path / "b.png") as last:
        assert third.size == last.size == (1800, 704) and third.tobytes() != last.tobytes()
    paths = ElementTree.parse(tmp_path / "c.svg").findall(".//{*}path")
    assert len(paths) > 2 * len(trace.calls)


def test_a_gif_has_a_frame_for_each_chosen_step(trace, tmp_path):
    trace.save(tmp_path / "run.gif", steps=range(2, 99, 3))
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == len(range(2, len(trace), 3))
        gif.seek(2)
        shown = np.array(gif.convert("RGB"), int)
    errors = [np.abs(shown - np.array(trace.draw(i).image())).mean() for i in range(len(trace))]
    assert np.argmin(errors) == 8 and errors[8] < 2


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("run.gif", {}, r"up to 1,000 steps.*steps=range\(0, 3946, 4\)"),
        ("run.html", {}, "up to 3,000 steps"),
        ("run.mp4", {}, "must end in"),
        ("run.gif", {"step": 1}, "Give step="),
        ("run.gif", {"steps": range(9000, 9001)}, "holds none"),
    ],
)
def test_refusals(name, options, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        rb.record(fib, 15).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["old.gif", "old.html", "old.png"])
def test_an_interrupted_save_leaves_the_old_file_whole(trace, name, tmp_path):
    def view(ax, step):
        if step.index > 1:
            raise KeyboardInterrupt

    (tmp_path / name).write_text("precious")
    with pytest.raises(KeyboardInterrupt):
        trace.save(tmp_path / name, view=view)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "precious")]


def test_a_long_export_shows_progress(tmp_path, capsys):
    rb.record(fib, 9).save(tmp_path / "run.html", steps=range(101))
    assert capsys.readouterr().out.endswith("\rDrawn 100 of 101 steps\rDrawn 101 of 101 steps\n")
