"""The menu entries that lead to dialogs. A dialog is imported when it is first asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from model.settings.files import SUFFIX

if TYPE_CHECKING:
    from app.window import MainWindow

# Menu, text, the module and the callable that takes the window, and the key.
ENTRIES = (
    ("File", "Open settings…", "saving", "open_settings", ""),
    ("File", "Save settings…", "saving", "save_settings_as", "Ctrl+S"),
    ("Model", "Save model as…", "saving", "save_model_as", ""),
)


def add_actions(window: "MainWindow") -> None:
    def opener(module: str, name: str) -> Any:
        return lambda *arguments: getattr(import_module(f"app.dialogs.{module}"), name)(window, *arguments)

    for menu, text, module, name, key in ENTRIES:
        window.add_action(menu, text, opener(module, name), key)
    window.openers[SUFFIX] = opener("saving", "open_settings")
