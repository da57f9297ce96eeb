import shutil

import pandas as pd
import pytest

from model.assets import ASSETS
from model.errors import FileError, GestaltError
from model.experiments.outcomes import FBE, OD
from model.experiments.sweep.figure import draw
from model.experiments.sweep.plan import read_plan
from model.experiments.sweep.run import run_sweep
from model.run import Run
from model.settings.run import RunSettings

GRADIENT = 'version = 1\nmodel = "walking"\nobserver.kind = "gradient"\n'


def sweep(folder, text, **options):
    (folder / "plan.toml").write_text(text, encoding="utf-8")
    return run_sweep(folder / "plan.toml", folder / "out", jobs=1, **options).table


def test_a_row_is_the_run_with_those_settings_and_the_saved_settings_repeat_it(tmp_path):
    table = sweep(
        tmp_path,
        GRADIENT + "seed = 5\nstimulus.noise = 1\n[sweep]\nseeds = 2\nsteps = 4\n[grid]\n"
        'stimulus.rotation_y = [0, 40]\n"observer.gradient.rotation_rate" = [1e-4, 1e-3]\n',
    )
    assert list(table["seed"]) == [5, 6] * 4 and list(table["stimulus.rotation_y"]) == [0] * 4 + [40] * 4

    same = {"stimulus.rotation_y": 40, "stimulus.noise": 1, "observer.gradient.rotation_rate": 1e-4}
    settings = RunSettings(model="walking", seed=6).changed({"observer.kind": "gradient", **same})
    *_, last = Run.open(settings).steps(4)
    assert table[OD][5] == pytest.approx(last.scores["gradient"].od[0], rel=1e-4)
    assert table[OD][5] != pytest.approx(table[OD][7], rel=1e-4)

    run_sweep(tmp_path / "out" / "settings.toml", tmp_path / "again", jobs=1)
    for name in ("sweep.csv", "sweep.png", "settings.toml"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    with pytest.raises(FileError, match="is an input"):
        run_sweep(tmp_path / "out" / "settings.toml", tmp_path / "out", force=True)


def test_each_seed_trains_its_own_network_on_a_folder(tmp_path):
    shutil.copytree(ASSETS / "motions", tmp_path / "lab")
    table = sweep(
        tmp_path,
        GRADIENT + '[sweep]\nseeds = 2\nsteps = 20\ntrain_on = ["lab"]\ndraw = ["fbe"]\n'
        "[training]\nsteps = 10\nsearch = false\nbehaviour.steps = 1\n"
        "[grid]\ntraining.codes.population = [true, false]\n",
    )
    assert table[FBE].nunique() == 4
    assert len(list((tmp_path / "out").rglob("*.safetensors"))) == 4
    assert read_plan(tmp_path / "out" / "settings.toml").sweep.train_on == (str(tmp_path / "lab"),)


def test_a_model_file_that_has_changed_is_run_again(tmp_path):
    errors = []
    for name in ("walking", "actions"):
        shutil.copy(ASSETS / "models" / f"{name}.safetensors", tmp_path / "=mine.safetensors")
        grid = '[grid]\nmodel = ["=mine.safetensors"]\nclip.file = ["walk", "jumping_jack"]\n'
        errors.append(sweep(tmp_path, GRADIENT + "[sweep]\nseeds = 1\nsteps = 10\n" + grid)[FBE][0])
    assert errors[0] != errors[1]
    assert set(pd.read_csv(tmp_path / "out" / "sweep.csv")["model"]) == {"'=mine.safetensors"}


def test_both_observers_become_an_axis_of_the_grid(tmp_path):
    (tmp_path / "plan.toml").write_text('version = 1\nobserver.kind = "both"\ngrid.stimulus.hidden = [1]')
    assert [cell.run.observer.kind for cell in read_plan(tmp_path / "plan.toml").cells()] == [
        "search",
        "gradient",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to sweep"),
        ("grid = 3", "nothing to sweep"),
        ("grid.stimulus.nois = [1]", "stimulus.nois: no such setting"),
        ("grid.stimulus.noise = 1", "give a list"),
        ("grid.stimulus.noise = []", "give a list"),
        ("grid.stimulus.noise = [1, 99]", "stimulus.noise = 99: .* less than or equal to 5"),
        ("grid.model = [1]", "model = 1: .* string"),
        ("grid.seed = [1]", "cannot vary"),
        ("grid.training.latent = [5]", "sweep.train_on"),
        ("grid.stimulus.noise = [1]\nsweep.seeds = 0", "sweep.seeds"),
        ("grid.stimulus.noise = [1]\nsweep.draw = ['joy']", "sweep.draw"),
        (f"grid.clip.start = {list(range(11))}\nsweep.seeds = 10000", "over the limit"),
        ("[grid", "not valid TOML"),
    ],
)
def test_a_slip_in_the_file_is_named_before_any_work(tmp_path, text, cause):
    with pytest.raises(FileError, match=rf"plan\.toml: .*{cause}"):
        sweep(tmp_path, f"version = 1\n{text}")
    assert not (tmp_path / "out").exists()


def test_every_name_is_in_the_legend(tmp_path):
    for name in ("_old", "new"):
        shutil.copy(ASSETS / "models" / "walking.safetensors", tmp_path / f"{name}.safetensors")
    names = ["_old.safetensors", "new.safetensors"]
    for first in ("stimulus.noise = [0, 1]", 'clip.file = ["walk"]'):
        text = GRADIENT + f"[sweep]\nseeds = 1\nsteps = 2\n[grid]\n{first}\nmodel = {names}\n"
        table = sweep(tmp_path, text, force=True)
        (legend,) = draw(read_plan(tmp_path / "plan.toml"), table).legends
        assert [entry.get_text() for entry in legend.get_texts()] == names


def test_a_recording_is_not_replaced_by_the_results(tmp_path):
    (recording := tmp_path / "out" / "sweep.csv").parent.mkdir()
    recording.write_text("mine")
    with pytest.raises(FileError, match="is an input"):
        sweep(tmp_path, GRADIENT + 'grid.clip.file = ["walk", "out/sweep.csv"]', force=True)


def test_an_unknown_action_to_imagine_is_refused(tmp_path):
    with pytest.raises(GestaltError, match="cannot imagine 'nope': its actions are walk"):
        sweep(tmp_path, GRADIENT + 'grid.observer.behaviour.imagine = ["walk", "nope"]')
