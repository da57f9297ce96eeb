import re

import pytest

from model.experiments import manual
from tests.settings_page import PAGE, page

ROOT = PAGE.parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("assets/help/*.md")]


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def exists(link, page):
    """With its anchor, which GitHub makes from a heading."""
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.is_file()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)$", prose(target), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(text):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_page_names_only_what_exists(path):
    files = re.findall(r"`((?:app|model|tests|assets|docs)/[\w./]*)`", prose(path))
    assert [link for link in links(prose(path)) if not exists(link, path)] == []
    assert [file for file in files if not (ROOT / file).exists()] == []


def test_the_code_names_only_pages_that_exist():
    sources = [ROOT / "Makefile", ROOT / "pyproject.toml", *ROOT.glob("assets/*.toml")]
    sources += [path for folder in ("app", "model", "tests") for path in (ROOT / folder).rglob("*.py")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    named = set(re.findall(r"\bdocs/[\w/-]+\.\w+(?:#[\w-]+)?", text))
    assert "docs/install.md" in named
    assert [link for link in named if not exists(link, ROOT / "README.md")] == []


def test_the_next_page_of_results_will_link_to_what_exists():
    assert [link for link in links(manual.INTRODUCTION) if not exists(link, PAGE)] == ["#post-hoc"]  # its own


def test_the_settings_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run `make docs`"


def test_the_python_page_does_what_it_says(tmp_path, monkeypatch, capsys):
    text = PAGE.with_name("python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    printed = capsys.readouterr().out.splitlines()
    assert printed
    assert printed == re.findall(r"^print\(.*\)  # (.*)$", text, re.MULTILINE)
    assert (tmp_path / "walk.csv").is_file()
