from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget


class User:
    """Works the window through its menus and dialogs."""

    def __init__(self, window, until):
        self.window, self.session, self.until = window, window.session, until

    def choose(self, text):
        """Triggers a menu entry, and returns the dialog that opens."""
        menus = self.window.menus.by_title.values()
        (action,) = [a for menu in menus for a in menu.actions() if a.text().replace("&", "") == text]
        before = self._windows(QWidget)
        action.trigger()
        return next((dialog for dialog in self._windows(QWidget) if dialog not in before), None)

    def pick(self, path):
        (dialog,) = self._windows(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def answer(self, button):
        (box,) = self._windows(QMessageBox)
        text = box.text()
        box.button(getattr(QMessageBox.StandardButton, button)).click()
        return text

    def type(self, form, **values):
        for path, value in values.items():
            form.controls[path].box.setValue(value)

    def wait(self):
        self.until(lambda: not self.session.tasks.running)

    def step_to(self, steps):
        """From a reset, paused."""
        history = self.session.history
        self.session.reset()
        self.until(lambda: self.session.history is not history)
        for _ in range(steps - 1):
            self.session.step()
        self.until(lambda: self.session.latest.snapshot.step == steps - 1)

    @property
    def banner(self):
        return self.window.workspace.message.label.text()

    def _windows(self, kind):
        return [child for child in self.window.findChildren(kind) if child.isWindow() and child.isVisible()]
