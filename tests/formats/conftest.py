import pytest

from bioview.formats.options import ReadOptions
from bioview.formats.reading import read_recording
from tests.formats.bodies import write


@pytest.fixture
def read(tmp_path):
    """Saves text or rows as take.csv, and reads that with some options."""
    return lambda content, **options: read_recording(
        write(tmp_path / "take.csv", content), ReadOptions(**options)
    )
