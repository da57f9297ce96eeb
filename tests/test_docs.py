import re

from tests.settings_page import PAGE, page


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
