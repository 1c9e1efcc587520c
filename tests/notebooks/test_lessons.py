"""Every lesson has the same parts, reads well with no kernel, and has players that play."""

import re

import nbformat
import pytest

from recbt.player.quiz import Quiz
from tests.notebooks.lessons import LESSONS, NOTEBOOKS, run_lesson

READ = [*LESSONS, *sorted(NOTEBOOKS.glob("manual/*.ipynb"))]


def cells(path):
    return nbformat.read(path, as_version=4).cells


def test_there_are_ten_lessons():
    assert [path.name[:2] for path in LESSONS] == [f"{number:02}" for number in range(10)]


@pytest.mark.parametrize("number", range(10))
def test_each_player_shows_its_first_middle_and_last_step(number):
    lesson = run_lesson(number)
    assert len(lesson.players) >= 2
    for player in lesson.players:
        last, pictures = len(player.trace) - 1, set()
        for step in 0, last // 2, last:
            player.step = step
            assert f"step {player.step:,} of {last:,}" in player.counter.value
            pictures.add(bytes(player.image.value))
        assert len(pictures) > 1 or last < 2


@pytest.mark.parametrize("number", range(1, 10))
def test_each_lesson_predicts_quizzes_changes_breaks_and_asks(number):
    lesson = run_lesson(number)
    for part in "**Predict.**", "**Change it.**", "**Break it.**", "<details>":
        assert part in lesson.text
    assert f"(homework/{LESSONS[number].name})" in lesson.text
    assert any(isinstance(player, Quiz) for player in lesson.players)
    sources = [cell.source for cell in cells(LESSONS[number])]
    predicts = next(i for i, text in enumerate(sources) if "**Predict.**" in text)
    assert not any(re.search(r"rb\.record|%%record", text) for text in sources[:predicts])


@pytest.mark.parametrize("number", range(10))
def test_each_player_left_a_still_picture(number):
    outputs = [out for cell in cells(LESSONS[number]) for out in cell.get("outputs", [])]
    stills = [out.data for out in outputs if "image/png" in out.get("data", {})]
    players = [data for data in stills if data["text/plain"].startswith(("<Player", "<Quiz"))]
    assert len(players) == len(run_lesson(number).players)


@pytest.mark.parametrize("path", READ, ids=lambda path: path.stem)
def test_committed_notebooks_are_small_executed_and_wholly_checked(path):
    text = path.read_text(encoding="utf-8")
    assert len(text.encode()) < 1_000_000
    assert not re.search(r"vnd\.jupyter\.widget|NBVAL_|nbval-|raises-exception", text)
    assert all(cell.execution_count for cell in cells(path) if cell.cell_type == "code")


@pytest.mark.parametrize("path", READ, ids=lambda path: path.stem)
def test_links_lead_to_files(path):
    text = "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!http|#)([^)#\s]+\.\w+)[^)]*\)", text)
    assert links and [link for link in links if not (path.parent / link).exists()] == []
