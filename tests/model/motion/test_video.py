"""Dots are found in videos as people make and save them, and anything else gets a clear message."""

import shutil
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from model.errors import FileError
from model.motion.files import is_still_picture, load_clip, load_motion
from model.motion.video import decoding, reader
from model.motion.video.decoding import PictureReader
from model.progress import Cancelled
from model.settings.source import ClipSettings
from tests.model.motion.films import BLACK, STYLES, WHITE, Style, compare, encode, film, picture, walker

PLAIN = Style()
DOTS = walker(frames=24)
PICTURES = [picture(dots, PLAIN) for dots in DOTS]


def assert_found(motion, dots=DOTS, radius=PLAIN.radius, within=0.5):
    errors, strays = compare(motion, dots, radius)
    assert np.median(errors) < within / 2.5
    assert np.mean(errors < within) > 0.95
    assert strays <= 0.02 * len(errors)


@pytest.fixture
def plain(tmp_path):
    return encode(tmp_path / "plain.mp4", PICTURES)


@pytest.mark.parametrize("name", STYLES)
def test_every_style_gives_its_dots_and_no_others(tmp_path, name):
    style = STYLES[name]
    dots = walker(style.size, 24)
    motion = load_motion(film(tmp_path / "a", dots, style, rate=25))
    assert_found(motion, dots, style.radius)
    assert motion.time == pytest.approx(np.arange(24) / 25)


def test_dots_that_pass_through_each_other_come_apart_and_keep_their_names(tmp_path):
    path = np.linspace(-40, 40, 27)[:, None] * [1, 0]
    dots = np.stack([path, -path, 2 * path], axis=1) + np.array([[160, 100.3], [160, 103.6], [160, 200]])
    motion = load_motion(film(tmp_path / "a", dots, Style(radius=5)))
    order = np.argsort(-motion.positions[0, :, 1])
    np.testing.assert_allclose(motion.positions[:, order] * [1, -1], dots, atol=0.4)


def test_a_dot_that_half_leaves_the_picture_is_not_pushed_back(tmp_path):
    dots = DOTS.copy()
    dots[:, 0] = np.linspace([0.5, 20], [8, 200], len(dots))
    errors, _ = compare(load_motion(film(tmp_path / "a", dots, Style(radius=5))), dots[:, :1], 5)
    assert errors.max() < 0.6


def test_motion_blur_splits_no_dot(tmp_path):
    fine = walker(frames=96, rate=120).reshape(24, 4, 15, 2)[:, :3]
    pictures = [np.mean([picture(dots, PLAIN) for dots in frame], axis=0).astype(np.uint8) for frame in fine]
    assert_found(load_motion(encode(tmp_path / "a.mp4", pictures)), fine.mean(axis=1), within=0.7)


def test_one_posture_that_stands_still_is_found_too(tmp_path):
    assert_found(load_motion(encode(tmp_path / "a.mp4", PICTURES[:1] * 5)), DOTS[[0] * 5])


def test_a_name_passes_to_another_dot_only_after_a_gap(tmp_path):
    dots = DOTS.copy()
    dots[12:, 0] += [120, 0]
    motion = load_motion(film(tmp_path / "a", dots, PLAIN))
    assert np.nanmax(np.abs(np.diff(motion.positions, axis=0))) < 20


def test_a_title_a_fade_and_a_change_of_style_do_no_harm(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "STRETCH", 32)
    title = picture([], Style(ground=(0, 0, 160), scenery=("caption", "bold")))
    fade = [PICTURES[0] // 8, PICTURES[0] // 4]
    inverse = [255 - each for each in PICTURES]
    pictures = [title] * 38 + fade + PICTURES + inverse + inverse[::-1][:8]
    motion = load_motion(encode(tmp_path / "a.mp4", pictures))
    assert not motion.visible[:38].any()
    assert_found(motion.cut(40, 64))
    assert_found(motion.cut(64, 88))


def test_uneven_times_are_kept(tmp_path):
    milliseconds = np.cumsum([0, *np.resize([20, 50, 33, 200], 23)]).tolist()
    for suffix in (".mp4", ".mkv"):
        motion = load_motion(encode(tmp_path / f"a{suffix}", PICTURES, milliseconds=milliseconds))
        assert motion.time * 1000 == pytest.approx(milliseconds)
    assert load_motion(tmp_path / "a.mp4", ClipSettings(rate=12)).rate == pytest.approx(12)


@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(90, False), (180, False), (-90, False), (0, True), (90, True)]
)
def test_a_video_is_turned_as_a_player_turns_it(tmp_path, degrees, mirrored):
    """A player turns it counterclockwise, and then mirrors it."""
    stored = [np.rot90(each[:, ::-1] if mirrored else each, -degrees // 90) for each in PICTURES]
    path = encode(
        tmp_path / "a.mov", stored, prepare=lambda stream: stream.set_display_rotation(degrees, mirrored)
    )
    motion = load_motion(path)
    assert motion.video.size == PLAIN.size
    assert_found(motion)


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    narrow = [np.asarray(Image.fromarray(each).resize((240, 240))) for each in PICTURES]
    assert_found(load_motion(encode(tmp_path / "a.mp4", narrow, prepare=widen)))


def test_a_large_picture_is_reduced_but_measured_in_its_own_pixels(plain, monkeypatch):
    monkeypatch.setattr(reader, "PIXELS", 200 * 150)
    assert_found(load_motion(plain))


@pytest.mark.parametrize("ink", [WHITE, BLACK])
def test_a_gif_with_a_clear_ground_and_its_own_delays(tmp_path, ink):
    opacities = [255 * (each[..., :1] > 127) for each in PICTURES]
    images = [
        Image.fromarray(np.dstack([np.full((240, 320, 3), ink), each]).astype(np.uint8)) for each in opacities
    ]
    images[0].save(
        tmp_path / "a.GIF", save_all=True, append_images=images[1:], duration=[30, 60] * 12, disposal=2
    )
    motion = load_motion(tmp_path / "a.GIF")
    assert_found(motion, within=0.6)
    assert motion.time[:4] == pytest.approx([0, 0.03, 0.09, 0.12])


def test_only_a_picture_with_a_second_frame_is_a_video(tmp_path):
    images = [Image.fromarray(each) for each in PICTURES]
    for suffix in (".gif", ".png", ".webp"):
        images[0].save(tmp_path / f"still{suffix}")
        images[0].save(tmp_path / f"moving{suffix}", save_all=True, append_images=images[1:], duration=40)
        assert is_still_picture(tmp_path / f"still{suffix}")
        assert not is_still_picture(tmp_path / f"moving{suffix}")
    assert load_motion(tmp_path / "still.gif").positions.shape == (240, 64, 2)
    assert_found(load_motion(tmp_path / "moving.png"))
    with pytest.raises(FileError, match="save it as GIF or MP4"):
        load_motion(tmp_path / "moving.webp")


def footage(kind):
    texture = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(240, 400, 3)), (3, 3, 0))
    texture = (128 + 500 * texture).clip(0, 255).astype(np.uint8)
    for frame, dots in enumerate(DOTS):
        if kind == "pan":
            yield texture[:, 3 * frame :][:, :320]
        elif kind == "blank":
            yield picture([], Style(scenery=("caption", "counter")))
        else:
            image = Image.fromarray(texture[:, :320])
            ImageDraw.Draw(image).line(np.add(dots, [4 * frame - 50, 0]).ravel().tolist(), (20, 20, 60), 14)
            yield np.asarray(image)


@pytest.mark.parametrize("kind", ["pan", "figure", "blank"])
def test_ordinary_footage_is_pointed_to_keypoint_files(tmp_path, kind):
    with pytest.raises(FileError, match=r"a\.mp4: it shows no point-light display.*keypoint files.*OpenPose"):
        load_motion(encode(tmp_path / "a.mp4", footage(kind)))


def test_footage_is_refused_after_its_first_stretch_unless_the_range_leaves_it_out(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "STRETCH", 24)
    path = encode(tmp_path / "a.mp4", [*footage("pan"), *PICTURES, *footage("pan")])
    shares = []
    with pytest.raises(FileError, match="--start"):
        load_motion(path, progress=lambda share, doing: shares.append(share))
    assert max(shares) == 0
    motion = load_clip(ClipSettings(file=str(path), start=24))
    assert_found(motion.cut(0, 24))
    assert (motion.video.first, len(motion), motion.visible[24:].any()) == (24, 48, False)


@pytest.mark.parametrize("name", ["plain", "gif", "avi", "webm", "mkv"])
def test_a_cut_video_is_refused(tmp_path, name):
    path = encode(tmp_path / f"a{STYLES[name].suffix}", PICTURES * 3, STYLES[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(FileError, match="cut"):
        load_motion(path)


@pytest.mark.parametrize(("name", "codec"), [("plain", "aac"), ("mkv", "flac"), ("wmv", "wmav2")])
def test_sound_that_outlasts_the_pictures_is_no_cut(tmp_path, name, codec):
    def add_sound(stream):
        sound = stream.container.add_stream(codec, 16_000, layout="mono", bit_rate=32_000)
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 48_000), np.int16), "s16", "mono")
        silence.sample_rate, silence.pts = 16_000, 0
        stream.container.mux([*sound.encode(silence), *sound.encode()])

    assert_found(
        load_motion(encode(tmp_path / f"a{STYLES[name].suffix}", PICTURES, STYLES[name], prepare=add_sound))
    )


def test_random_damage_gives_dots_or_a_message(plain):
    whole = np.frombuffer(plain.read_bytes(), np.uint8)
    outcomes = set()
    for rng in map(np.random.default_rng, range(12)):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=4)] = rng.integers(256, size=4)
        plain.write_bytes(damaged.tobytes())
        try:
            outcomes.add(load_motion(plain).dims)
        except FileError:
            outcomes.add("refused")
    assert outcomes == {2, "refused"}


def test_a_playlist_that_poses_as_a_video_opens_no_other_file(plain):
    posing = plain.with_name("posing.mp4")
    posing.write_text("ffconcat version 1.0\nfile plain.mp4\n")
    with pytest.raises(FileError, match="no video"):
        load_motion(posing)


def test_any_name_is_a_files_name(plain, monkeypatch):
    monkeypatch.chdir(plain.parent)
    assert_found(load_motion(shutil.copy(plain, "Übung 100%d #1.MP4")))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("model.motion.video.decoding.LONGEST_SIDE", 300, "320 by 240 pixels is over the limit of 300"),
        ("model.motion.limits.MAX_FRAMES", 20, "over the limit of 20 frames"),
        ("model.motion.video.reader.MAX_DOTS", 10, "frame 0 is over the limit of 10 dots"),
    ],
)
def test_limits_are_refused_at_once(plain, monkeypatch, limit, value, words):
    monkeypatch.setattr(limit, value)
    shares = [0]
    with pytest.raises(FileError, match=words):
        load_motion(plain, progress=lambda share, doing: shares.append(share))
    assert max(shares) == 0


def test_reading_can_be_cancelled(plain):
    def cancel(share, doing):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        load_motion(plain, progress=cancel)


@pytest.mark.parametrize("name", ["plain", "gif", "avi", "mpg", "webm"])
def test_pictures_are_those_of_their_frames_in_any_order(tmp_path, monkeypatch, name):
    monkeypatch.setattr(decoding, "FAR_FRAMES", 5)
    style = replace(STYLES[name], options=(*STYLES[name].options, ("g", "7")))
    pictures = PictureReader(load_motion(encode(tmp_path / f"a{style.suffix}", PICTURES, style)).video, 10**6)
    for number in (15, 16, 3, 23, 0, 2, 10, 9):
        unlikeness = np.abs(np.array(PICTURES, int)[..., 1] - pictures.read(number)[..., 1]).sum(axis=(1, 2))
        assert unlikeness.argmin() == number
