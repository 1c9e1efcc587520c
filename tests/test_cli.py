"""The `recbt` command, on a small course of its own and on a real JupyterLab."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError

import pytest
from jupyterlab.labapp import LabApp

from recbt import cli
from tests.browser.lab import serve

FIRST = "00-start-here.ipynb"
STUDENT = {FIRST, "homework/01.ipynb", "manual/player.png"}
SOLVED = {"instructor/01.ipynb"}
LITTER = {".ipynb_checkpoints/a.ipynb", "manual/.DS_Store", "manual/__pycache__/a.pyc"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and limits")


def files_in(folder):
    return {p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file()}


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A read-only course in a hidden folder, as in .venv, and an empty working directory."""
    course = tmp_path / ".venv" / "notebooks"
    for name in STUDENT | SOLVED | LITTER:
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(name)
        (course / name).chmod(0o444)
    monkeypatch.setattr(cli, "COURSE", course)
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    return course


@pytest.fixture
def launched(course, monkeypatch):
    """The options that JupyterLab would have been started with."""
    options = []
    monkeypatch.setattr(LabApp, "launch_instance", options.extend)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    return options


@pytest.mark.parametrize("flags, expected", [([], STUDENT), (["--instructor"], STUDENT | SOLVED)])
def test_lessons_makes_writable_copies(course, flags, expected):
    cli.main(["lessons", "my work/term 1", *flags])
    assert files_in("my work/term 1") == expected
    for name in expected:
        assert Path("my work/term 1", name).read_text() == name
        assert Path("my work/term 1", name).stat().st_mode & 0o200


def test_second_run_keeps_work_and_restores_what_is_missing(course, capsys):
    cli.main(["lessons", "."])
    Path(FIRST).write_text("my answers")
    Path("homework/01.ipynb").unlink()
    cli.main(["lessons", "."])
    assert Path(FIRST).read_text() == "my answers"
    assert files_in(".") == STUDENT
    output = capsys.readouterr().out
    assert f"Kept your own {FIRST}" in output
    assert "Files copied: 1. Already there, and kept: 1." in output


@posix_only
def test_dangling_links_are_not_written_through(course):
    Path(FIRST).symlink_to("gone.ipynb")
    Path("manual").symlink_to("gone")
    with pytest.raises(SystemExit, match="manual"):
        cli.main(["lessons", "."])
    assert files_in(".") == {"homework/01.ipynb"}


@posix_only
def test_a_full_disk_leaves_no_half_file(tmp_path):
    code = "import resource as r, recbt.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (9, 9)); c.main()"
    command = [sys.executable, "-B", "-c", code, "lessons", tmp_path]
    assert "File too large" in subprocess.run(command, capture_output=True, text=True).stderr
    assert files_in(tmp_path) == set()


def test_missing_lessons_are_reported(course, monkeypatch):
    monkeypatch.setattr(cli, "COURSE", course / "gone")
    with pytest.raises(SystemExit, match="lessons are missing"):
        cli.main(["lessons", "."])


def test_lessons_refuses_unknown_options(course, capsys):
    with pytest.raises(SystemExit):
        cli.main(["lessons", ".", "--port=9000"])
    assert "--port" in capsys.readouterr().err
    assert files_in(".") == set()


@pytest.mark.parametrize(
    "options, folder",
    [
        ("", "recbt-course"),
        ("--port 9000 --no-browser", "recbt-course"),
        ("mine --port 9000", "mine"),
        ("--port 9000 --no-browser mine", "mine"),
        ("--notebook-dir mine", "mine"),
        ("--ServerApp.root_dir=mine", "mine"),
    ],
)
def test_lab_tells_the_folder_from_options(launched, options, folder):
    cli.main(["lab", *options.split(), "--instructor"])
    assert os.listdir() == [folder]
    assert files_in(folder) == STUDENT | SOLVED
    assert " ".join(launched).endswith(options)
    assert sum(folder in option for option in launched) == 1


def test_lab_inside_the_course_makes_no_second_copy(launched):
    cli.main(["lessons", "."])
    cli.main(["lab"])
    assert files_in(".") == STUDENT
    assert f"--ServerApp.root_dir={Path.cwd()}" in launched


@pytest.mark.parametrize("user", [0, 1000])
def test_only_root_gets_allow_root(launched, monkeypatch, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    cli.main(["lab"])
    assert ("--allow-root" in launched) == (user == 0)


def test_lab_serves_the_first_lesson_on_loopback_behind_a_token(tmp_path):
    with serve("recbt", "lab", cwd=tmp_path) as server:
        assert server.root == tmp_path / "recbt-course"
        assert server.url.startswith(("http://localhost:", "http://127.0.0.1:"))
        assert server.request(f"contents/{FIRST}")["type"] == "notebook"
        [redirect] = server.home.rglob("jpserver-*-open.html")
        assert f"/lab/tree/{FIRST}?token={server.token}" in redirect.read_text()
        server.token = ""
        with pytest.raises(HTTPError, match="403"):
            server.request("contents")
