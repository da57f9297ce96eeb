"""What a page of the main window is."""

from PySide6.QtWidgets import QWidget

from app.run_update import RunUpdate
from app.session import Session
from app.views.picture import Renderer
from model.arrays import Array


class Page(QWidget):
    """One model's views. Pages share the clips, the stimulus controls, the transport and the worker.

    A page is built when it is first shown, and again when the theme changes.
    """

    title = ""
    lesson = ""  # what to watch, where no preset says it
    followers: tuple[str, ...] = ()  # the models that the run steps while this page shows

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def controls(self) -> list[QWidget]:
        """Sections that the sidebar shows with this page. Called once."""
        return []

    def can_draw(self, latest: RunUpdate) -> bool:
        """Not before its models have taken a step."""
        return all(name in latest.snapshot.followers for name in self.followers)

    def draw(self, latest: RunUpdate) -> None:
        """Called for each picture, also with the same update again."""
        raise NotImplementedError

    def table(self) -> dict[str, Array]:
        """Every series that the page plots, by name."""
        return self.session.history.table()

    def renderers(self, latest: RunUpdate) -> dict[str, Renderer]:
        """For the parts other than plots that can be saved as figures, by name. They draw on white."""
        return {}

    def copy_of_plots(self, latest: RunUpdate) -> QWidget:
        """A widget with their board in it, built and drawn anew in the colours that `theme()` now gives."""
        raise NotImplementedError

    def views(self) -> dict[str, QWidget]:
        """The parts that can be saved as pictures, by name."""
        return {self.title: self}
