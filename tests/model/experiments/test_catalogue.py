from importlib import import_module

import pytest

from model.experiments.catalogue import catalogue, choose
from model.experiments.context import Context
from model.experiments.job_cache import JobCache
from model.motion.recordings import Recordings


def test_every_experiment_has_its_own_name_a_method_and_code_that_loads():
    experiments = catalogue()
    assert len({one.name for one in experiments}) == len(experiments) > 10
    for one in experiments:
        assert one.method and callable(import_module(one.module).run), one.name


@pytest.fixture(scope="module")
def context(data, tmp_path_factory):
    return Context(Recordings(data), JobCache(tmp_path_factory.mktemp("steps")), quick=True)


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("binding", "Population codes bind better than raw values"),
        ("perspective", "A larger rotation takes longer"),
        ("inversion", "Like people, the gradient observer fails on an inverted walker"),
        ("accuracy", "Any view"),
    ],
)
def test_main_findings_show_even_in_a_quick_run(context, name, claim):
    result = import_module(choose([name])[0].module).run(context)
    assert [bool(found.holds) for found in result.claims if found.claim.startswith(claim)] == [True]
