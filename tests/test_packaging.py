"""The built package carries the course, and Binder's files agree with it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def python(*args, **options):
    subprocess.run([sys.executable, *args], check=True, **options)


def test_a_wheel_built_from_the_sdist_hands_out_the_course(tmp_path):
    source, site, copy = tmp_path / "source", tmp_path / "site", tmp_path / "copy"
    for name in "recbt", "notebooks":
        shutil.copytree(ROOT / name, source / name)
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, source)
    (source / "notebooks/.ipynb_checkpoints").mkdir(exist_ok=True)
    (source / "notebooks/.ipynb_checkpoints/draft.ipynb").touch()
    (source / "notebooks/only-in-the-wheel.txt").touch()

    python("-m", "build", "--no-isolation", "--outdir", tmp_path, source)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "checkpoints" in name]
        wheel.extractall(site)
    env = os.environ | {"PYTHONPATH": str(site)}
    python("-m", "recbt", "lessons", "--instructor", copy, cwd=tmp_path, env=env)

    assert (copy / "only-in-the-wheel.txt").exists()
    for notebook in (ROOT / "notebooks").rglob("*.ipynb"):
        if ".ipynb_checkpoints" not in notebook.parts:
            copied = copy / notebook.relative_to(ROOT / "notebooks")
            assert copied.read_bytes() == notebook.read_bytes()


def test_binder_pins_every_dependency_on_a_supported_python():
    runtime = (ROOT / "binder/runtime.txt").read_text().strip().removeprefix("python-")
    assert runtime in SpecifierSet(PROJECT["requires-python"])
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    assert "-e ." in lines
    pins = dict(line.split("==") for line in lines if "==" in line)
    for needed in map(Requirement, PROJECT["dependencies"]):
        assert pins[needed.name.lower()] in needed.specifier


def test_binder_opens_on_the_first_lesson():
    workspace = json.loads((ROOT / "binder/workspace.json").read_text())["data"]
    current = workspace["layout-restorer:data"]["main"]["current"]
    assert ROOT / workspace[current]["data"]["path"] == min(ROOT.glob("notebooks/*.ipynb"))
