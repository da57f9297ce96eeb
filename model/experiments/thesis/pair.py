"""What the two worlds of section 4.7 share: two dots, bound by ten networks."""

from collections.abc import Callable, Mapping
from typing import Any

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.outcomes import FBE
from model.experiments.record import measures, record
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.gestalt.worlds import train_world
from model.motion.motion import Motion
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.tracking.ordered import OrderedTracker

FIRST_EPISODE = 700  # these seeds served neither for training nor for choosing any value
THINNING = 10  # curves keep every tenth step
SHOWN_FRAMES = 1000  # of the paths


def bind_pair(
    context: Context,
    world: Callable[[int], Motion],
    rules: Mapping[str, Mapping[str, Any]],
    steps: int,
    figure: str,
) -> Result:
    """Every network watches the same new episodes under each rule. The matrix shown is the first rule's."""
    clips = [world(seed) for seed in range(FIRST_EPISODE, FIRST_EPISODE + context.size(10, 3))]
    name, points = clips[0].name, clips[0].points
    models = context.networks(train_world, name, context.size({}, {"steps": 150}))
    trials = [Trial([clip], seed=seed) for seed, clip in enumerate(clips)]
    observers = [
        ObserverSettings.parse({"kind": "gradient", "perspective": "given", "gradient": rule})
        for rule in rules.values()
    ]
    runs = context.map(
        record,
        [
            (model, trials, observer, steps, measures, OrderedTracker)
            for observer in observers
            for model in models
        ],
    )
    fbe, right, binding = (
        runs[key].reshape(len(rules), len(models), *runs[key].shape[1:])
        for key in ("fbe", "right", "binding")
    )
    axes = {"Rates": rules, "Network": context.seeds, "Episode": range(len(clips))}
    data = tidy({**axes, "Step": range(0, steps, THINNING)}, {FBE: fbe[..., ::THINNING]})

    plot, (paths, curve, matrix) = plots.panels(3)
    for path, point, colour in zip(
        clips[0].positions[:SHOWN_FRAMES].T.swapaxes(0, 1), points, plots.COLOURS, strict=False
    ):
        paths.plot(*path, color=colour, label=point, linewidth=0.9)
        paths.plot(*path[:, -1], "o", color=colour)
    paths.set(xlabel="x (cm)", ylabel="y (cm)", title="One episode")
    paths.set_aspect("equal", "datalim")
    paths.legend()
    plots.curves(curve, data, "Step", FBE, "Rates", "Binding error")
    plots.heatmap(matrix, binding[0].mean(axis=(0, 1)), points, points, "Binding strength", "Final binding")
    caption = (
        f"Fig. {figure}. The dots' paths, the binding error, and the mean binding of points (rows) to dots."
    )

    claims = [
        Claim(
            f"With {rule}, the {name} is bound (Fig. {figure}).",
            "both dots right at the end of every episode, in every network",
            *every(last == 1, of="episodes"),
            source="paper",
        )
        for rule, last in zip(rules, right[..., -1], strict=True)
    ]
    return Result(claims, [Figure(f"fig-{figure.replace('.', '-')}", caption, plot, data)])
