import pytest

from model.errors import GestaltError
from model.settings.run import RunSettings


def test_a_change_makes_a_copy():
    before = RunSettings()
    after = before.changed({"stimulus.rotation_x": 45, "observer.search.beam": 8})
    assert (after.value("stimulus.rotation_x"), after.observer.search.beam) == (45, 8)
    assert before == RunSettings()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("stimulus.rotation_x", 181, "180"),
        ("stimulus.noise", float("nan"), "finite"),
        ("stimulus.colour", 1, "no such setting"),
        ("seed.low", 1, "no such setting"),
    ],
)
def test_a_bad_change_names_the_setting_and_the_cause(path, value, cause):
    with pytest.raises(GestaltError, match=f"{path}: .*{cause}"):
        RunSettings().changed({path: value})


def test_every_setting_says_what_it_means():
    assert all(declaration.meaning for declaration in RunSettings.declarations())
