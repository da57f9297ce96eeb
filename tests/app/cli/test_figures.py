"""`gestalt render` to PDF and SVG."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.export.vector import encoded
from app.theme import LIGHT
from app.views.colour_map import paint_cells
from app.views.stage.raster import paint_labels
from app.views.stage.scene import Label
from tests.app.test_window import pixels, where

pytestmark = pytest.mark.usefixtures("qapp")

SVG = "{http://www.w3.org/2000/svg}"
BRIEF = ("--seconds", 0.3, "--observer", "search")


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def rendered(svg, width, height):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill("black")
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    return image


def test_an_svg_has_shapes_and_text_on_white_with_a_legend_and_a_scale(gestalt, tmp_path):
    assert gestalt("render", "walk", *BRIEF, "--distractors", 3, "--out", tmp_path / "a.SVG").status == 0
    svg = (tmp_path / "a.SVG").read_bytes()
    legend = {"body's left", "body's right", "dot of no joint", "expected body"}
    assert {"Seen", "Understood", "left wrist", "3 distractors", "0.5", *legend} <= set(words(svg))
    assert "wrong choice" not in words(svg) and b"<image" not in svg and b"non-scaling" not in svg
    image = rendered(svg, 960, 540)
    assert image.pixelColor(3, 3).name() == "#ffffff"
    assert (where(image, LIGHT.left)[:, 1] < 500).sum() > 1000


def test_the_legend_explains_mistakes_where_there_are_some(gestalt, tmp_path):
    failing = ("--observer", "gradient", "--model", "walking", "--inverted", "--seconds", 1)
    assert gestalt("render", "walk", *failing, "--out", tmp_path / "a.svg").status == 0
    assert {"wrong choice", "bone to a wrong dot"} <= set(words((tmp_path / "a.svg").read_bytes()))


def test_a_pdf_is_one_page_of_a_papers_width_with_its_font_and_no_picture(gestalt, tmp_path):
    assert gestalt("render", "walk", *BRIEF, "--out", tmp_path / "a.pdf").status == 0
    pdf = (tmp_path / "a.pdf").read_bytes()
    (box,) = re.findall(rb"/MediaBox \[(.*?)\]", pdf)
    _, _, width, height = map(float, box.split())
    assert 16 < width / 72 * 2.54 < 18 and width / height == pytest.approx(16 / 9, rel=0.01)
    assert b"/FontFile" in pdf and b"/ToUnicode" in pdf and b"/Subtype /Image" not in pdf


def test_a_figure_is_not_replaced_unasked_nor_by_half_of_one(gestalt, tmp_path, monkeypatch):
    path = tmp_path / "a.pdf"
    path.write_text("old")
    assert "exists" in gestalt("render", "walk", *BRIEF, "--out", path).err

    def full_disk(file):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("model.output.os.fsync", full_disk)
        assert "No space" in gestalt("render", "walk", *BRIEF, "--force", "--out", path).err
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    assert gestalt("render", "walk", *BRIEF, "--force", "--out", path).status == 0
    assert path.read_bytes().startswith(b"%PDF")


def test_each_cell_has_its_own_colour_and_no_seam():
    colours = np.random.default_rng(0).choice([0, 200], (5, 7, 1)).astype(np.uint8) * np.uint8([1, 0, 1])
    svg = encoded(".svg", QSizeF(70, 50), lambda painter: paint_cells(painter, QRectF(0, 0, 70, 50), colours))
    assert (pixels(rendered(svg, 70, 50)) == colours.repeat(10, axis=0).repeat(10, axis=1)).all()


def test_a_name_from_a_file_stays_text():
    label = Label(50, 10, "<b>&amp; ü\x01", "black", 10)
    svg = encoded(".svg", QSizeF(100, 20), lambda painter: paint_labels(painter, [label]))
    assert "".join(words(svg)) == "<b>&amp; ü"
