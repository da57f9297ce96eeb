import numpy as np
import pytest

from model.export.display import write_display
from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.motion.resampling import at_rate
from model.progress import Cancelled
from model.settings.export import DisplaySettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings


def test_another_rate_keeps_the_speed_and_the_gaps():
    time = np.arange(11) / 100
    positions = np.tile(100 * time[:, None, None], (1, 1, 3))
    positions[4] = np.nan
    motion = at_rate(Motion("line", ("a",), positions, time), 60)
    np.testing.assert_allclose(motion.time, np.arange(7) / 60)
    np.testing.assert_allclose(
        motion.positions[:, 0, 0], [0, 5 / 3, np.nan, 5, 20 / 3, 25 / 3, 10], atol=1e-3
    )


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.csv"])
def test_cancelling_leaves_the_old_file_and_nothing_else(tmp_path, name):
    def cancel_halfway(share, doing):
        if share > 0.5:
            raise Cancelled

    (tmp_path / name).write_text("old")
    display, clips = DisplaySettings(width=64, height=64, seconds=0.2), [load_clip(ClipSettings())]
    with pytest.raises(Cancelled):
        write_display(tmp_path / name, load_model("walking"), clips, RunSettings(), display, cancel_halfway)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
