"""A library that arrives only because another needs it can change, or vanish, in any fresh install."""

import re
import sys
from importlib.metadata import packages_distributions

from tests.docs.manual import ROOT

IMPORT = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.MULTILINE)
OURS = {"dashboard_core", "dashboard_ui", "launcher", "benchmarks", "scripts", "tests"}
# Rivals to compare with. The scripts that import them say to install them apart.
RIVALS = {"boruta", "dcurves"}


def imported(*folders):
    files = (file for folder in folders for file in (ROOT / folder).rglob("*.py"))
    names = {"".join(found) for file in files for found in IMPORT.findall(file.read_text(encoding="utf-8"))}
    return names - OURS - sys.stdlib_module_names


def test_every_library_that_is_imported_is_pinned():
    providers = packages_distributions()

    def unpinned(modules, *files):
        text = "\n".join((ROOT / file).read_text(encoding="utf-8") for file in files)
        pins = set(re.findall(r"^([\w-]+)(?:\[\w+\])?==", text, re.MULTILINE))
        return {
            name
            for name in modules
            if not pins & {each.lower().replace("_", "-") for each in providers.get(name, [name])}
        }

    assert unpinned(imported("src", "pages"), "requirements.txt") == set()
    assert unpinned(imported("tests", "benchmarks", "scripts"), "requirements.txt", "requirements-dev.txt") <= RIVALS
