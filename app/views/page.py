"""What a page of the main window is."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.moment import Moment
from app.session import Session
from model.arrays import Array
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.run import Follower
from model.settings.run import RunSettings


class Page(QWidget):
    """One model's views. Pages share the clips, the stimulus controls, the transport and the worker.

    A page is built when it is first shown, and again when the theme changes.
    """

    title = ""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def controls(self) -> list[QWidget]:
        """Sections that the sidebar shows with this page. Called once."""
        return []

    @staticmethod
    def follower(model: GestaltModel, clips: Sequence[Motion], settings: RunSettings) -> Follower | None:
        """Called on the worker's thread after each reset or load. It steps only while this page shows."""
        return None

    def draw(self, moment: Moment) -> None:
        """Called for each picture, also with the same moment again. `moment.state` is the follower's."""
        raise NotImplementedError

    def table(self) -> dict[str, Array]:
        """Every series that the page plots, by name."""
        return self.session.history.table()

    def views(self) -> dict[str, QWidget]:
        """The parts that can be saved as pictures, by name."""
        return {self.title: self}
