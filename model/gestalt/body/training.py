"""Fits the density of postures to canonical clips."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import distances, fit_similarity
from model.gestalt.body.density import BodyModel, Mixture, upright_inputs
from model.gestalt.body.variation import varied
from model.motion.joints import BONES, JOINTS, mirror_order
from model.motion.motion import Motion
from model.motion.resampling import bridged
from model.progress import Progress, silent

MOST_SAMPLES = 80_000
MOST_COMPONENTS = 64
FRAMES_PER_COMPONENT = 120
ROUNDS = 8
FLOOR_CM = 1.0  # no joint is ever expected more exactly than this
SHRINKAGE = 0.05  # of each component's covariance toward that of all
BRIDGE_SECONDS = 0.1  # from a point's last or next sighting
CHUNK = 2000  # postures at a time, to bound the memory


def fit_body(clips: Sequence[Motion], seed: int = 0, progress: Progress = silent) -> BodyModel:
    """Takes canonical clips that hold just the model's points."""
    points, rng = clips[0].points, np.random.default_rng(seed)
    takes = [_with_extent(_whole_frames(clip), clip.name) for clip in clips]
    frames = sum(map(len, takes))
    wobble = _wobble(takes, [clip.rate for clip in clips])
    parents = _tree(points, wobble, distances(takes[0][0]))
    children = np.flatnonzero(parents >= 0)

    def lengths(postures: Array) -> Array:
        return np.linalg.norm(postures[:, children] - postures[:, parents[children]], axis=-1)

    # Long clips count for more, but not in proportion.
    odds = np.concatenate([np.full(len(take), len(take) ** -0.5) for take in takes])
    postures = rng.choice(np.concatenate(takes), min(MOST_SAMPLES, 12 * frames), p=odds / odds.sum())
    if points == JOINTS:
        postures = varied(postures, rng)
    size = lengths(postures).sum(axis=1)
    postures = postures * (size.mean() / size)[:, None, None]

    template, steadiness = _template(postures[:CHUNK])
    rotation, scale, translation = fit_similarity(postures, template, steadiness)
    aligned = scale[:, None, None] * postures @ rotation.mT + translation[:, None]
    components = int(np.clip(frames // FRAMES_PER_COMPONENT, 1, MOST_COMPONENTS))
    mixture = _fit_mixture(aligned, components, rng, progress)

    rough = aligned[: 5 * CHUNK] + rng.normal(0, FLOOR_CM / 2, aligned[: 5 * CHUNK].shape)
    log_distances = np.log(distances(rough[: 2 * CHUNK]) + FLOOR_CM)
    link_covariance = np.cov(np.log(lengths(rough) + FLOOR_CM).T)
    pairs = log_distances.mean(axis=0), log_distances.std(axis=0), wobble, link_covariance
    upright = _fit_upright(aligned - template, rotation, translation, rng)
    floats = [part.astype(np.float32) for part in (*mixture, *pairs, *upright)]
    return BodyModel(template, steadiness, parents, np.array(mirror_order(points)), *floats)


def _whole_frames(clip: Motion) -> Array:
    """The frames whose gaps can be bridged well: all with short gaps, and at least the best fifth."""
    missing = ~clip.visible
    if not missing.any():
        return clip.positions
    if missing.all(axis=0).any():
        raise GestaltError(f"{clip.name}: {clip.points[missing.all(axis=0).argmax()]} is never seen")
    guessed = np.max([distance_transform_edt(track) for track in missing.T], axis=0) / clip.rate
    return bridged(clip.positions)[guessed <= max(BRIDGE_SECONDS, np.quantile(guessed, 0.2))]


def _with_extent(postures: Array, name: str) -> Array:
    """Points that all lie in one place have neither a size nor an orientation."""
    extended = np.ptp(postures, axis=1).any(axis=1)
    if not extended.any():
        raise GestaltError(f"{name}: a body needs two points apart; to learn one dot, add --no-search")
    return postures[extended]


def _wobble(takes: Sequence[Array], rates: Sequence[float]) -> Array:
    """The root mean variance of each distance within a second."""
    variances = []
    for take, rate in zip(takes, rates, strict=True):
        second = max(2, round(rate))
        for start in range(0, len(take), second):
            variances.append(distances(take[start : start + second : max(1, second // 15)]).var(axis=0))
    return np.sqrt(np.mean(variances, axis=0))


def _tree(points: tuple[str, ...], wobble: Array, lengths: Array) -> Array:
    if points == JOINTS:
        parent_of = {child: JOINTS.index(parent) for parent, child in BONES}
        return np.array([parent_of.get(joint, -1) for joint in JOINTS])
    tree = minimum_spanning_tree(wobble + 0.02 * lengths + 1e-6)  # rigid first, then short
    _, parents = breadth_first_order(tree, wobble.mean(axis=0).argmin(), directed=False)
    return np.maximum(parents, -1).astype(np.int64)


def _template(postures: Array) -> tuple[Array, Array]:
    """Generalised Procrustes analysis, with more weight on the joints that stray least."""
    template, steadiness = postures.mean(axis=0), np.ones(postures.shape[1])
    size = template.std()
    for _ in range(4):
        rotation, scale, translation = fit_similarity(postures, template, steadiness)
        aligned = scale[:, None, None] * postures @ rotation.mT + translation[:, None]
        template = aligned.mean(axis=0) * size / aligned.mean(axis=0).std()
        variance = aligned.var(axis=0).sum(axis=-1)
        steadiness = 1 / (variance + np.median(variance) / 2 + FLOOR_CM**2)
    return template, steadiness / steadiness.sum()


def _fit_mixture(
    aligned: Array, components: int, rng: np.random.Generator, progress: Progress
) -> tuple[Array, Array, Array]:
    """Hard expectation-maximisation, begun from the cells around randomly chosen postures."""
    flat = aligned.reshape(len(aligned), -1)
    seeds = rng.choice(flat, components, replace=False)
    member = (flat @ seeds.T - (seeds**2).sum(axis=1) / 2).argmax(axis=1)
    for done in range(ROUNDS):
        progress(done / ROUNDS, "Fitting the postures")
        mixture = Mixture(*_moments(flat, member))
        chunks = (aligned[start : start + CHUNK // 8] for start in range(0, len(flat), CHUNK // 8))
        member = np.concatenate(
            [(mixture.log_heights - mixture.pulls(c)[1].T / 2).argmax(axis=1) for c in chunks]
        )
    return _moments(flat, member)


def _moments(flat: Array, member: Array) -> tuple[Array, Array, Array]:
    groups = [flat[member == component] for component in np.unique(member)]
    counts = np.array([len(group) for group in groups])
    own = np.array([np.cov(group.T, bias=True) for group in groups])
    pooled = np.average(own, axis=0, weights=counts)
    shrinkage = np.maximum(SHRINKAGE, flat.shape[1] / (flat.shape[1] + counts))[:, None, None]
    covariances = (1 - shrinkage) * own + shrinkage * pooled + FLOOR_CM**2 * np.eye(flat.shape[1])
    return counts / counts.sum(), np.array([group.mean(axis=0) for group in groups]), covariances


def _fit_upright(
    offsets: Array, rotation: Array, origin: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Ridge regression, on random features, from a posture to the way back into the canonical frame."""
    back = rotation.mT
    angles = np.stack(  # the inverse of eq. 3.20
        [
            np.arctan2(-back[:, 1, 2], back[:, 2, 2]),
            np.arcsin(back[:, 0, 2].clip(-1, 1)),
            np.arctan2(-back[:, 0, 1], back[:, 0, 0]),
        ],
        axis=1,
    )
    width = offsets[0].size
    features = rng.normal(0, 1 / (np.sqrt(width) * (offsets.std() + FLOOR_CM)), (width, 256))
    inputs = upright_inputs(offsets + rng.normal(0, FLOOR_CM, offsets.shape), features)
    gram = inputs.T @ inputs + 1e-4 * len(inputs) * np.eye(inputs.shape[1])
    return features, np.linalg.solve(gram, inputs.T @ np.hstack([angles, origin]))
