"""Print how fast recbt is, beside its peers: python -m tests.benchmarks [SECTION...]

The peers are no dependency of recbt: pip install -e ".[test]" mazelib python-ta recviz
To add a section, add a file to sections/ whose `rows()` yields a `Row` for each measurement.
"""

import argparse
import os
import pkgutil
import platform
from importlib import import_module
from pathlib import Path

from tests.benchmarks.measuring import HEADING

SECTIONS = [module.name for module in pkgutil.iter_modules([Path(__file__).parent / "sections"])]

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or SECTIONS
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"there is no section {unknown.pop()}: choose from {', '.join(SECTIONS)}")

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in chosen:
    print(f"\n{name}\n{HEADING}")
    for row in import_module(f"tests.benchmarks.sections.{name}").rows():
        print(row, flush=True)
