"""How soon the command line answers."""

from tests.benchmarks.timing import Row, command_times


def measure():
    for args in (["--help"], ["render", "--help"]):
        figure = command_times(*args, repeats=5)
        yield Row("Help", "command", f"`gestalt {' '.join(args)}`", figure, target="under 500 ms")
