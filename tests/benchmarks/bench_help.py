"""How soon the command line answers."""

from tests.benchmarks.timing import Row, command_seconds, duration


def measure():
    for args in (["--help"], ["render", "--help"]):
        figure = duration(command_seconds(*args, repeats=5))
        yield Row("Help", "command", f"`gestalt {' '.join(args)}`", figure, target="under 500 ms")
