"""4.6 The behaviour module and its ablations (Figs. 4.3 and 4.12 to 4.17, Table 4.6)

Networks with the thesis's points and its 60 LSTM cells learn a walk (35_07), jumping jacks (subject 13,
in place of the thesis's 23_15) and a dance (the first 1000 frames of 55_02). The gradient observer then
watches a new walker (05_01 or 12_01), new jumping jacks (22_16) and the rest of the dance, 400 frames each,
with no reset between them. In all experiments but the first, the VAE's input is cut after the first 100
frames of each action, and the imagined body becomes the target for binding and perspective.

As in the thesis, the inferred action is the one of the three with the highest mean belief over its 400
frames, even where none fits well; the dancer is the one of the training; and each dot keeps its identity
when the action switches. Final errors are means over the last quarter of the sequence, in which the dance
is imagined. At the very last frame the orientation is further off, as Fig. 4.15 shows, since the imagined
dancer then leans otherwise than the one seen. While the loop is closed, the prediction error is the
distance from the imagined code to that of the dots, and grows as the two drift out of step.
"""

import numpy as np

from model.arrays import Array
from model.experiments import post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.results import Claim, Result, count, every, exceeds
from model.experiments.thesis import behaviour_figures as drawn
from model.experiments.thesis.behaviour_runs import (
    TABLE_4_6,
    actions_right,
    by_angle,
    final,
    joined,
    networks,
    observe,
)
from model.experiments.thesis.protocol import OD_CRITERION, slower_and_slower
from model.experiments.thesis.sequence import PRESENCE, imagination_claim
from model.gestalt.files import load_model

ONSET = 50  # frames after a switch


def run(context: Context) -> Result:
    runs = {number: observe(context, setup) for number, setup in TABLE_4_6.items()}
    losses = np.array([load_model(path).losses["behaviour"] for path in networks(context, {})])
    claims = [
        *_action_claims(losses, runs),
        imagination_claim(runs[2]),
        *_turning_claims(runs[3]),
        *_binding_claims(runs),
        *_ablation_claims("Population codes beat raw values", runs, 5),
        *_ablation_claims("All submodalities beat posture alone", runs, 6),
    ]
    figures = [
        drawn.error_figure(losses, runs),
        drawn.belief_figure(runs),
        drawn.turning_figure(runs[3]),
        drawn.binding_figure(runs),
    ]
    return Result(claims, figures, [drawn.outcome_table(runs)])


def _action_claims(losses: Array, runs: dict[int, Arrays]) -> list[Claim]:
    early, late = losses[:, :10].mean(axis=1), losses[:, -10:].mean(axis=1)
    error = runs[2]["error"][..., 1:, :]  # after each switch
    onset = error[..., :ONSET].max(axis=-1)
    peaked, peaked_open = (onset > error[..., ONSET:stop].max(axis=-1) for stop in (None, PRESENCE))
    return [
        Claim(
            "The LSTM's training loss falls (Fig. 4.3).",
            "lower at the end than at the start, in every network",
            *every(late < early, of="networks"),
            source="paper",
        ),
        *(
            Claim(text, "every action", *every(actions_right(runs[number]), of="actions"), source="paper")
            for number, text in (
                (1, "With everything given, the action is inferred (Fig. 4.13)."),
                (2, f"Its first {PRESENCE} frames suffice (Fig. 4.14b)."),
            )
        ),
        Claim(
            "The prediction error peaks when the action switches (Fig. 4.14a).",
            f"its maximum over the new action lies in the first {ONSET} frames, after every switch",
            f"at {count(peaked)} switches; {peaked_open.sum()} before the loop closes",
            peaked.all(),
            source="paper",
            post_hoc=post_hoc.IMAGINATION,
        ),
    ]


def _turning_claims(runs: Arrays) -> list[Claim]:
    found = (final(runs["od"]) < OD_CRITERION) & actions_right(runs).all(axis=-1)
    return [
        Claim(
            "Perspective and action are found together (Fig. 4.15).",
            f"a final OD under {OD_CRITERION}° and all three actions right, in every trial",
            *every(found, f"within {OD_CRITERION}°"),
            source="paper",
            post_hoc=post_hoc.IMAGINED_ERRORS,
        ),
        Claim(
            "There too, a larger rotation takes longer (Fig. 4.15).",
            f"the steps until it is held within {OD_CRITERION}° rise reliably from each to the next",
            *slower_and_slower(joined(by_angle(runs["od"])), OD_CRITERION),
            source="paper",
            post_hoc=post_hoc.HOLDING,
        ),
    ]


def _binding_claims(runs: dict[int, Arrays]) -> list[Claim]:
    given, inferred = (runs[number]["belief"][..., 0, :PRESENCE, 0].mean(axis=-1) for number in (2, 4))
    return [
        Claim(
            "The action is harder to tell while binding is inferred (Fig. 4.16b).",
            f"reliably less belief in the walk over its first {PRESENCE} frames in experiment 4 than in 2",
            f"belief {inferred.mean():.2f} against {given.mean():.2f}",
            exceeds(given, inferred),
            source="paper",
        ),
        Claim(
            "The binding is found against imagination (Fig. 4.16c).",
            "all joints right at the end of experiment 4, in every trial",
            *every(runs[4]["right"][..., -1, -1] == 1, "all joints right"),
            source="paper",
            post_hoc=post_hoc.IMAGINATION,
        ),
    ]


def _ablation_claims(better: str, runs: dict[int, Arrays], number: int) -> list[Claim]:
    whole, ablated = runs[4], runs[number]
    fbe, ablated_fbe = final(whole["fbe"]), final(ablated["fbe"])
    right, ablated_right = actions_right(whole), actions_right(ablated)
    return [
        Claim(
            f"{better} at binding (Fig. 4.17).",
            f"a reliably lower final FBE in experiment 4 than in {number}",
            f"FBE {fbe.mean():.1f} against {ablated_fbe.mean():.1f}",
            exceeds(ablated_fbe, fbe),
            source="paper",
            post_hoc=post_hoc.IMAGINED_ERRORS,
        ),
        Claim(
            f"{better} at the action (Fig. 4.17).",
            f"reliably more actions right in experiment 4 than in {number}",
            f"{count(right)} against {ablated_right.sum()}",
            exceeds(1 * right, 1 * ablated_right),
            source="paper",
            post_hoc=post_hoc.IMAGINATION,
        ),
    ]
