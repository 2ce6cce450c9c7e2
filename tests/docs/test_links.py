"""Whatever points at the manual finds it."""

import re
import tomllib

import pytest

from tests.dashboard_ui.driving import Page
from tests.docs.manual import PAGES, ROOT, prose_of, text_of

LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


def links(page):
    return [((page.parent / to).resolve() if to else page, anchor) for to, anchor in LINK.findall(prose_of(page))]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "data/sample/README.md"], ids=lambda p: p.name)
def test_links_and_anchors_lead_somewhere(page):
    assert [to for to, _ in links(page) if not to.exists()] == []
    assert [(to.name, anchor) for to, anchor in links(page) if anchor and anchor not in anchors(to)] == []


def test_the_readme_reaches_every_page_and_every_picture_is_shown():
    assert {*PAGES[1:]} - {to for to, _ in links(PAGES[0])} == set()
    assert {*(ROOT / "docs/images").iterdir()} - {to for page in PAGES for to, _ in links(page)} == set()


def test_the_code_names_only_pages_that_exist():
    folders = ("src", "pages", "launcher", "scripts", "benchmarks", "tests", ".streamlit")
    files = [*ROOT.glob("*.py"), *(each for name in folders for each in (ROOT / name).rglob("*.*"))]
    code = " ".join(text_of(each) for each in files if each.suffix in (".py", ".toml", ".html"))
    named = set(re.findall(r"docs/([\w-]+\.md)", code))
    assert named and named <= {page.name for page in PAGES}


def test_the_dashboard_shows_the_manuals_glossary_and_a_wheel_carries_it():
    assert text_of("glossary").strip() == f"# Glossary\n\n{Page('glossary').text}"
    assert "](" not in text_of("glossary"), "The dashboard cannot follow a link into the manual."
    wheel = tomllib.loads(text_of(ROOT / "pyproject.toml"))["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert wheel["force-include"]["docs/glossary.md"] == "cohortbench_files/docs/glossary.md"
