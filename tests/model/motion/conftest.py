import pytest

from model.errors import FileError
from model.motion.files import load_motion
from model.settings.source import ClipSettings
from tests.model.motion.samples import ASF


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes under a name, with a skeleton beside an AMC file, and opens that.

    A file that states no rate plays at 25 frames a second, unless `fallback_rate` is 0.
    """

    def save_and_load(name, content, asf=ASF, **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        if name.endswith(".amc"):
            (tmp_path / "a.asf").write_text(asf)
        return load_motion(tmp_path / name, ClipSettings(**{"fallback_rate": 25} | settings))

    return save_and_load


@pytest.fixture
def refusal(read):
    """The one-line message with which `read` refuses."""

    def message(*args, **settings):
        with pytest.raises(FileError) as caught:
            read(*args, **settings)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return message
