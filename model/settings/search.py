"""Effort and memory of the search observer."""

from model.settings.base import Settings, setting


class SearchSettings(Settings):
    hypotheses: int = setting(6, "How many rival bindings are kept from frame to frame.", 2, 24)
    beam: int = setting(
        64, "How many partial bindings a proposal follows at once.", 4, 1024, label="Beam width", log=True
    )
    memory: float = setting(
        0.4, "The time over which a hypothesis's evidence is averaged.", 0.02, 3, unit="s", log=True
    )
