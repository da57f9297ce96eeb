import re
import zlib

import av
import numpy as np
from PIL import Image

from app.theme import DARK, LIGHT, rgb, theme
from app.workspace import PAGES
from model.settings.files import SUFFIX
from model.settings.source import ClipSettings
from tests.app.cli.test_figures import rendered, words


def test_the_window_and_every_view_are_drawn_at_the_chosen_size(user, tmp_path):
    user.step_to(10)
    sizes = {name: view.size() for name, view in user.window.views().items()}
    for name in ("The whole window", *sizes):
        dialog = user.choose("Picture…")
        dialog.view.setCurrentText(name)
        user.type(dialog.form, width=1000, height=801)
        dialog.go.click()
        user.pick(tmp_path / name)
        user.wait()
        with Image.open(tmp_path / f"{name}.png") as image:
            picture = np.asarray(image.convert("RGB"))
        ink = theme().accent if name == "Plots" else theme().right
        assert picture.shape == (801, 1000, 3)
        assert (np.abs(picture - 255 * np.array(rgb(ink))).max(axis=-1) < 40).any(), name
    user.window.workspace.message.hide()
    user.until(lambda: {name: view.size() for name, view in user.window.views().items()} == sizes)


def save_figure(user, kind, view, path):
    dialog = user.choose("Picture…")
    dialog.format.setCurrentIndex(dialog.format.findData(kind))
    dialog.view.setCurrentText(view)
    assert (dialog.format.currentData(), dialog.view.currentText()) == (kind, view)
    dialog.go.click()
    user.pick(path)


def test_the_scene_and_the_matrix_are_saved_on_white_from_a_dark_window(user, tmp_path):
    user.step_to(20)
    user.window.workspace.page.heatmap.summing.click()
    said = {}
    for view in ("Scene and binding", "Scene", "Binding"):
        save_figure(user, ".svg", view, tmp_path / view)
        user.wait()
        svg = (tmp_path / f"{view}.svg").read_bytes()
        said[view] = ("Understood" in words(svg), "Share of steps in which a joint chose a dot" in words(svg))
        assert theme() is DARK and rendered(svg, 200, 100).pixelColor(1, 1).name() == "#ffffff"
    assert list(said.values()) == [(True, True), (True, False), (False, True)]

    save_figure(user, ".svg", "Binding", tmp_path / "Scene")
    assert user.answer("No") == "Replace Scene.svg?"
    assert "Understood" in words((tmp_path / "Scene.svg").read_bytes())


def test_every_pages_plots_are_saved_as_a_pdf_in_light_colours(user, tmp_path):
    user.session.play()
    for title in PAGES:
        user.window.show_page(title)
        user.window.workspace.finish_page()
        user.until(lambda: user.window.workspace.page.can_draw(user.session.latest))
        save_figure(user, ".pdf", "Plots", tmp_path / title)
        user.wait()
        pdf = (tmp_path / f"{title}.pdf").read_bytes()
        drawing = max(
            map(zlib.decompress, re.findall(rb"stream\r?\n(x.*?)endstream", pdf, re.S)), key=count_texts
        )
        inks = np.array(re.findall(rb"([\d.]+) ([\d.]+) ([\d.]+) (?:scn|SCN)", drawing), float)
        uses = [np.isclose(inks, rgb(each.text), atol=0.002).all(axis=1).any() for each in (LIGHT, DARK)]
        assert uses == [True, False] and count_texts(drawing) > 20 and theme() is DARK
        assert pdf.count(b"/Subtype /Image") == (title == "Neural field")  # its smooth map


def count_texts(drawing):
    return drawing.count(b"\nBT\n")


def test_a_video_shows_a_new_run_or_what_just_happened(user, tmp_path):
    user.step_to(8)
    for source, pictures in ((0, 6), (1, 2)):
        dialog = user.choose("Video…")
        user.type(dialog.form, width=320, height=200, seconds=0.2)
        dialog.source.setCurrentIndex(source)
        dialog.go.click()
        user.pick(tmp_path / f"{source}.mp4")
        user.wait()
        with av.open(tmp_path / f"{source}.mp4") as video:
            assert len(list(video.decode(video=0))) == pictures
    assert "Saved 1.mp4" in user.banner


def test_a_stimulus_asks_before_it_replaces_a_truth(user, tmp_path):
    (tmp_path / "a.truth.csv").write_text("old")
    dialog = user.choose("Dots as a stimulus…")
    user.type(dialog.form, seconds=0.1, fps=50)
    dialog.go.click()
    user.pick(tmp_path / "a.csv")
    assert user.answer("Yes") == "Replace a.truth.csv?"
    user.wait()
    assert [len(path.read_text().splitlines()) for path in tmp_path.glob("a*.csv")] == [6, 6]


def test_a_group_before_two_observers_is_exported_and_its_settings_open_again(user, tmp_path):
    session = user.session
    session.change({"observer.kind": "neural+search"})
    user.window.opener.add_people(["jumping_jack"])
    user.until(lambda: session.latest.info.people == 2)
    user.step_to(30)
    for entry, name in (
        ("Plotted series…", "a.csv"),
        ("Codes and binding…", "a.npz"),
        ("Save settings…", "a"),
    ):
        user.choose(entry)
        user.pick(tmp_path / name)
        user.wait()
    header = (tmp_path / "a.csv").read_text().splitlines()[0].split(",")
    assert {"neural.fbe", "search.fbe", "search.body2.fbe"} <= set(header)
    with np.load(tmp_path / "a.npz") as codes:
        assert len(codes["step"]) == 30

    saved = session.settings
    user.window.opener.open_clips([ClipSettings(file="walk")])
    user.until(lambda: session.latest.info.people == 1)
    user.window.opener.open_files([tmp_path / f"a{SUFFIX}"])
    user.until(lambda: session.latest.info.people == 2)
    assert session.settings == saved
