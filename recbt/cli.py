"""The `recbt` command: copy the course into a student's folder, and open it in JupyterLab."""

import argparse
import os
import sys
import sysconfig
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the notebooks inside the package; a checkout holds them beside it.
COURSE = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"
FIRST_LESSON = "00-start-here.ipynb"
DEFAULT_FOLDER = "recbt-course"


def course_files(instructor: bool) -> list[Path]:
    """The course's files, as relative paths, without checkpoints, caches and tools."""
    if not (COURSE / FIRST_LESSON).is_file():
        raise FileNotFoundError(f"the lessons are missing from {COURSE}: install recbt again")
    files = (path.relative_to(COURSE) for path in COURSE.rglob("*") if path.is_file())
    return sorted(
        file
        for file in files
        if not any(part.startswith((".", "__pycache__")) for part in file.parts)
        and (instructor or file.parts[0] != "instructor")
        and file != Path("refresh.py")
    )


def create(path: Path, content: bytes) -> None:
    """Write a new file. Half a file is removed, since later runs would keep it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise


def copy_course(folder: Path, instructor: bool) -> None:
    """Copy the files that `folder` lacks, and say which were kept."""
    copied = unchanged = 0
    for file in course_files(instructor):
        path, content = folder / file, (COURSE / file).read_bytes()
        if not os.path.lexists(path):
            create(path, content)
            copied += 1
        elif path.is_file() and path.read_bytes() == content:
            unchanged += 1
        else:
            print(f"Kept your own {file} (rename it to get a fresh copy)")
    print(f"The course is in {folder.absolute()}", flush=True)
    print(f"Files copied: {copied}. Already there, and kept: {unchanged}.", flush=True)


def lab(options: list[str], instructor: bool) -> None:
    """Copy the course, and run JupyterLab on its first lesson."""
    # Kernels and `!` commands use this environment, even if it is not activated.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    from jupyterlab.labapp import LabApp
    from traitlets.config.loader import KVArgParseConfigLoader

    # Only JupyterLab's parser can tell a folder from an option's value, as in `--port 9000`.
    loader = KVArgParseConfigLoader(options, aliases=LabApp.aliases, flags=LabApp.flags)
    given = loader.load_config()
    named = loader.extra_args[0] if loader.extra_args else given.ServerApp.get("root_dir")
    folder = Path(named or ("." if Path(FIRST_LESSON).exists() else DEFAULT_FOLDER)).expanduser()
    copy_course(folder, instructor)

    defaults = [] if named else [f"--ServerApp.root_dir={folder.absolute()}"]
    if "default_url" not in given.LabApp:
        defaults.append(f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")
    LabApp.launch_instance(defaults + options)


def make_parser() -> argparse.ArgumentParser:
    """The parser of recbt's own arguments."""
    parser = argparse.ArgumentParser(prog="recbt", description="Lessons on recursion, in Jupyter.")
    commands = parser.add_subparsers(dest="command", required=True)
    lab = commands.add_parser(
        "lab",
        help="copy the course, and open it in JupyterLab",
        usage="%(prog)s [DIR] [--instructor] [JupyterLab's options]",
        description=f"Copy the course into DIR ({DEFAULT_FOLDER} by default), and open it in "
        "JupyterLab. No file is overwritten. Options such as --port 9000 go to JupyterLab.",
        allow_abbrev=False,
    )
    lessons = commands.add_parser("lessons", help="only copy the course")
    lessons.add_argument("folder", metavar="DIR", type=Path, help="no file in it is overwritten")
    for command in lab, lessons:
        command.add_argument("--instructor", action="store_true", help="add the solved homework")
    return parser


def main(argv: list[str] | None = None) -> None:
    """Run the command."""
    parser = make_parser()
    args, options = parser.parse_known_args(argv)
    try:
        if args.command == "lab":
            lab(options, args.instructor)
        else:
            copy_course(parser.parse_args(argv).folder.expanduser(), args.instructor)
    except OSError as error:
        sys.exit(f"recbt: {error}")
