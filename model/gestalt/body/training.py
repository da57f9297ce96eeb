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
    points = clips[0].points
    rng = np.random.default_rng(seed)
    recorded = [_with_extent(_whole_frames(clip), clip.name) for clip in clips]  # (frames, joints, 3) each
    frames = sum(map(len, recorded))
    wobble = _wobble(recorded, [clip.rate for clip in clips])  # (joints, joints)
    parents = _tree(points, wobble, distances(recorded[0][0]))

    postures = _sample(recorded, min(MOST_SAMPLES, 12 * frames), rng)  # (samples, joints, 3)
    if points == JOINTS:
        postures = varied(postures, rng)
    size = _link_lengths(postures, parents).sum(axis=1)  # (samples,)
    postures = postures * (size.mean() / size)[:, None, None]

    template, steadiness = _template(postures[:CHUNK])
    rotation, scale, translation = fit_similarity(postures, template, steadiness)
    aligned = scale[:, None, None] * postures @ rotation.mT + translation[:, None]
    components = int(np.clip(frames // FRAMES_PER_COMPONENT, 1, MOST_COMPONENTS))
    shares, means, covariances = _fit_mixture(aligned, components, rng, progress)

    noisy = aligned[: 5 * CHUNK]
    noisy = noisy + rng.normal(0, FLOOR_CM / 2, noisy.shape)
    log_distances = np.log(distances(noisy[: 2 * CHUNK]) + FLOOR_CM)  # (samples, joints, joints)
    log_lengths = np.log(_link_lengths(noisy, parents) + FLOOR_CM)  # (samples, links)
    upright_features, upright_weights = _fit_upright(aligned - template, rotation, translation, rng)
    return BodyModel(
        template=template,
        steadiness=steadiness,
        parents=parents,
        twins=np.array(mirror_order(points)),
        shares=shares.astype(np.float32),
        means=means.astype(np.float32),
        covariances=covariances.astype(np.float32),
        pair_mean=log_distances.mean(axis=0).astype(np.float32),
        pair_spread=log_distances.std(axis=0).astype(np.float32),
        pair_wobble=wobble.astype(np.float32),
        link_covariance=np.cov(log_lengths.T).astype(np.float32),
        upright_features=upright_features.astype(np.float32),
        upright_weights=upright_weights.astype(np.float32),
    )


def _sample(recorded: Sequence[Array], count: int, rng: np.random.Generator) -> Array:
    """Long clips count for more, but not in proportion."""
    odds = np.concatenate([np.full(len(postures), len(postures) ** -0.5) for postures in recorded])
    return rng.choice(np.concatenate(recorded), count, p=odds / odds.sum())


def _link_lengths(postures: Array, parents: Array) -> Array:
    """(n, joints, 3) to (n, links)."""
    children = np.flatnonzero(parents >= 0)
    return np.linalg.norm(postures[:, children] - postures[:, parents[children]], axis=-1)


def _whole_frames(clip: Motion) -> Array:
    """The frames whose gaps can be bridged well: all with short gaps, and at least the best fifth."""
    missing = ~clip.visible
    if not missing.any():
        return clip.positions
    if missing.all(axis=0).any():
        raise GestaltError(f"{clip.name}: {clip.points[missing.all(axis=0).argmax()]} is never seen")
    unseen = [distance_transform_edt(gaps) for gaps in missing.T]  # (points, frames) to the nearest sighting
    seconds = np.max(unseen, axis=0) / clip.rate  # (frames,)
    longest = max(BRIDGE_SECONDS, np.quantile(seconds, 0.2))
    return bridged(clip.positions)[seconds <= longest]


def _with_extent(postures: Array, name: str) -> Array:
    """Points that all lie in one place have neither a size nor an orientation."""
    extended = np.ptp(postures, axis=1).any(axis=1)
    if not extended.any():
        raise GestaltError(f"{name}: a body needs two points apart; to learn one dot, add --no-search")
    return postures[extended]


def _wobble(recorded: Sequence[Array], rates: Sequence[float]) -> Array:
    """The root mean variance of each distance within a second."""
    variances = []
    for postures, rate in zip(recorded, rates, strict=True):
        second = max(2, round(rate))  # in frames
        stride = max(1, second // 15)
        for start in range(0, len(postures), second):
            window = postures[start : start + second : stride]
            variances.append(distances(window).var(axis=0))  # (joints, joints)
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
    template = postures.mean(axis=0)  # (joints, 3)
    steadiness = np.ones(postures.shape[1])
    size = template.std()
    for _ in range(4):
        rotation, scale, translation = fit_similarity(postures, template, steadiness)
        aligned = scale[:, None, None] * postures @ rotation.mT + translation[:, None]
        mean = aligned.mean(axis=0)
        template = mean * size / mean.std()
        variance = aligned.var(axis=0).sum(axis=-1)  # (joints,)
        steadiness = 1 / (variance + np.median(variance) / 2 + FLOOR_CM**2)
    return template, steadiness / steadiness.sum()


def _fit_mixture(
    aligned: Array, components: int, rng: np.random.Generator, progress: Progress
) -> tuple[Array, Array, Array]:
    """Hard expectation-maximisation, begun from the cells around randomly chosen postures."""
    flat = aligned.reshape(len(aligned), -1)  # (samples, joints · 3)
    centres = rng.choice(flat, components, replace=False)
    nearness = flat @ centres.T - (centres**2).sum(axis=1) / 2  # (samples, components)
    member = nearness.argmax(axis=1)
    for done in range(ROUNDS):
        progress(done / ROUNDS, "Fitting the postures")
        member = _likeliest(Mixture(*_moments(flat, member)), aligned)
    return _moments(flat, member)


def _likeliest(mixture: Mixture, aligned: Array) -> Array:
    """(samples,) each posture's component."""
    members = []
    for start in range(0, len(aligned), CHUNK // 8):
        _, squared = mixture.pulls(aligned[start : start + CHUNK // 8])  # (components, n)
        members.append((mixture.log_heights - squared.T / 2).argmax(axis=1))
    return np.concatenate(members)


def _moments(flat: Array, member: Array) -> tuple[Array, Array, Array]:
    """The share, mean and covariance of each component that has members."""
    width = flat.shape[1]
    groups = [flat[member == component] for component in np.unique(member)]
    counts = np.array([len(group) for group in groups])
    means = np.array([group.mean(axis=0) for group in groups])  # (components, width)
    own = np.array([np.cov(group.T, bias=True) for group in groups])  # (components, width, width)
    pooled = np.average(own, axis=0, weights=counts)
    shrinkage = np.maximum(SHRINKAGE, width / (width + counts))[:, None, None]
    covariances = (1 - shrinkage) * own + shrinkage * pooled + FLOOR_CM**2 * np.eye(width)
    return counts / counts.sum(), means, covariances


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
    noisy = offsets + rng.normal(0, FLOOR_CM, offsets.shape)
    inputs = upright_inputs(noisy, features)  # (samples, inputs)
    wanted = np.hstack([angles, origin])  # (samples, 6)
    gram = inputs.T @ inputs + 1e-4 * len(inputs) * np.eye(inputs.shape[1])
    return features, np.linalg.solve(gram, inputs.T @ wanted)
