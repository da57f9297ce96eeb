"""Draws a scene with OpenGL, in one call. Each stroke is a quad, which the fragment shader rounds off."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtOpenGL import QOpenGLBuffer, QOpenGLShader, QOpenGLShaderProgram
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from app.theme import rgb, theme
from app.views.stage.raster import paint_backdrops, paint_labels
from app.views.stage.scene import COLUMNS, DASH_PERIOD, RING_WIDTH, Scene

CORNERS = np.array([(0, -1), (1, -1), (1, 1), (0, -1), (1, 1), (0, 1)], np.float32)  # which end, which side
ATTRIBUTES = {"ends": 4, "form": 2, "colour": 4, "clip": 4, "corner": 2}  # a stroke's columns, then a corner

# Calls go through Qt, which alone knows the library behind its context: on Windows, maybe a software one.
GL_TRIANGLES = 0x0004
GL_ZERO = 0
GL_ONE = 1
GL_SRC_ALPHA = 0x0302
GL_ONE_MINUS_SRC_ALPHA = 0x0303
GL_BLEND = 0x0BE2
GL_FLOAT = 0x1406
GL_COLOR_BUFFER_BIT = 0x4000

SHARED = """
varying highp vec4 v_shape;  // along and across the stroke, its length and its radius
varying highp vec4 v_clip;   // the distances to the panel's four edges
varying mediump vec4 v_colour;
varying mediump float v_style;
"""
VERTEX = """
attribute highp vec4 ends, colour, clip;
attribute highp vec2 form, corner;
uniform highp vec2 size;
void main() {
    vec2 span = ends.zw - ends.xy + vec2(0.01, 0.0), along = normalize(span);
    float reach = form.x + 1.0;
    vec2 local = vec2(corner.x * (length(span) + 2.0 * reach) - reach, corner.y * reach);
    vec2 place = ends.xy + local.x * along + local.y * vec2(-along.y, along.x);
    v_shape = vec4(local, length(span), form.x);
    v_clip = vec4(place - clip.xy, clip.zw - place);
    v_colour = colour;
    v_style = form.y;
    gl_Position = vec4((2.0 * place / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
"""
FRAGMENT = f"""
uniform highp float density;
void main() {{
    highp float radius = v_shape.w, spine = clamp(v_shape.x, 0.0, v_shape.z);
    if (abs(v_style - 1.0) < 0.5) {{
        highp float period = {DASH_PERIOD} * radius, dash = period * floor((spine + 2.0 * radius) / period);
        spine = min(clamp(spine, dash, dash + radius), v_shape.z);
    }}
    highp float inside = radius - length(vec2(v_shape.x - spine, v_shape.y));
    if (v_style > 1.5) inside = min(inside, {RING_WIDTH} * radius - inside);
    highp float within = step(0.0, min(min(v_clip.x, v_clip.y), min(v_clip.z, v_clip.w)));
    gl_FragColor = vec4(v_colour.rgb, v_colour.a * within * clamp(inside * density + 0.5, 0.0, 1.0));
}}
"""


class OpenGLCanvas(QOpenGLWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(theme().background)

    def initializeGL(self) -> None:
        self._gl = self.context().functions()
        self._program = QOpenGLShaderProgram(self)
        self._program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Vertex, SHARED + VERTEX)
        self._program.addShaderFromSourceCode(QOpenGLShader.ShaderTypeBit.Fragment, SHARED + FRAGMENT)
        for location, name in enumerate(ATTRIBUTES):
            self._program.bindAttributeLocation(name, location)
        self._program.link()
        self._buffer = QOpenGLBuffer()
        self._buffer.create()

    def paintGL(self) -> None:
        self._gl.glClearColor(*rgb(self.scene.background), 1)
        self._gl.glClear(GL_COLOR_BUFFER_BIT)
        if self.scene.backdrops:
            with QPainter(self) as painter:
                paint_backdrops(painter, self.scene.backdrops)
        self._draw_strokes()
        with QPainter(self) as painter:
            paint_labels(painter, self.scene.labels)

    def _draw_strokes(self) -> None:
        strokes, program = self.scene.strokes(), self._program
        vertices = np.empty((len(strokes), len(CORNERS), COLUMNS + 2), np.float32)
        vertices[..., :COLUMNS], vertices[..., COLUMNS:] = strokes[:, None], CORNERS
        program.bind()
        program.setUniformValue(program.uniformLocation("size"), self.size().toSizeF())
        program.setUniformValue1f(program.uniformLocation("density"), self.devicePixelRatioF())
        self._buffer.bind()
        self._buffer.allocate(vertices.tobytes(), vertices.nbytes)
        offset = 0
        for location, width in enumerate(ATTRIBUTES.values()):
            program.enableAttributeArray(location)
            program.setAttributeBuffer(location, GL_FLOAT, offset, width, 4 * (COLUMNS + 2))
            offset += 4 * width
        self._gl.glEnable(GL_BLEND)
        self._gl.glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE)
        self._gl.glDrawArrays(GL_TRIANGLES, 0, len(strokes) * len(CORNERS))
        for location in range(len(ATTRIBUTES)):
            program.disableAttributeArray(location)
        self._buffer.release()
        program.release()


def first_frame_draws() -> bool:
    """Whether a round red dot on blue comes out so. A driver can give a context, and yet draw nothing."""
    canvas = OpenGLCanvas()
    canvas.resize(32, 32)
    canvas.scene = Scene("blue")
    centre = np.array([[16, 16]])
    canvas.scene.add(QRectF(canvas.rect()), centre, centre, radius=16, colour=np.array([1, 0, 0, 1]))
    image = canvas.grabFramebuffer()
    if image.isNull():
        return False
    dot = image.pixelColor(image.rect().center())
    corner = image.pixelColor(0, 0)
    return dot == QColor("red") and corner == QColor("blue")
