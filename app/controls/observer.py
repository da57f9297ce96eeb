"""The sidebar's sections for the observer and for imagination."""

from PySide6.QtWidgets import QWidget

from app.controls.form import ChoiceControl, Section
from app.controls.widgets import plain_label, spoken
from app.session import Session
from app.state import declarations
from model.settings.observer import SETTINGS_GROUPS

BODIES = "observer.bodies"
IMAGINE = "observer.behaviour.imagine"
HEADINGS = {"neural": "Extensions", "search": "The search", "gradient": "The thesis's rule"}


class ObserverSection(Section):
    """What the observers are told, and the settings of whichever are running."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            "Observer", session, ["observer.binding", "observer.perspective", BODIES, "seed"], False
        )
        self._groups: dict[str, tuple[QWidget, QWidget]] = {}
        for group in SETTINGS_GROUPS:
            heading = plain_label(HEADINGS[group], muted=True)
            heading.setContentsMargins(0, 6, 0, 0)
            self.addWidget(heading)
            self._groups[group] = heading, self.add_form([f"observer.{group}."])
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        self.form.controls[BODIES].setVisible("search" in self.session.settings.observer.kinds)
        for group, widgets in self._groups.items():
            for widget in widgets:
                widget.setVisible(group in self.session.settings.observer.groups)


class ImaginationSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__("Imagination", session, ["stimulus.shown", "observer.behaviour.closed_loop"], False)
        self.action = ChoiceControl(declarations()[IMAGINE])
        self.form.add(declarations()[IMAGINE], self.action)
        session.loaded.connect(self._offer_actions)
        self._offer_actions()

    def _offer_actions(self) -> None:
        actions = self.session.model.actions if self.session.model else ()
        self.action.offer({"": "as believed"} | {action: spoken(action) for action in actions})
        self.action.show_value(self.session.settings.value(IMAGINE))
        for path in (IMAGINE, "observer.behaviour.closed_loop"):
            self.form.controls[path].setEnabled(bool(actions))
