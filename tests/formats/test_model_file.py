import io
import json
import zipfile

import numpy as np
import pytest

from bioview.core.errors import BioviewError
from bioview.formats.model_file import FORMAT_VERSION, load_model, save_model
from bioview.recognition.events import spot
from bioview.recognition.training import train_model
from bioview.sources import synthetic


@pytest.fixture(scope="module")
def model():
    return train_model(synthetic.clips(["wave", "squat"], range(2)))


@pytest.fixture
def path(model, tmp_path):
    save_model(model, tmp_path / "moves.bvmodel")
    return tmp_path / "moves.bvmodel"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_a_saved_model_decides_as_it_did(model, path):
    recording = synthetic.stream(["squat", "wave"], 1, seed=5).recording
    before, after = (
        [analysis.memberships for analysis, _ in spot(each, recording)]
        for each in (model, load_model(path))
    )
    assert np.array_equal(before, after)
    assert np.max(after) > 0.5


@pytest.mark.parametrize("share", [0, 0.5, 0.999])
def test_a_truncated_file_is_refused(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(BioviewError, match=r"moves\.bvmodel is not a bioview model"):
        load_model(path)


def test_one_changed_byte_is_noticed(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)
    with pytest.raises(BioviewError, match="damaged"):
        load_model(path)


def test_a_zip_packed_by_an_unknown_method_gets_a_message(path):
    content = bytearray(path.read_bytes())
    content[content.rindex(b"PK\x01\x02") + 10] = 9  # Deflate64
    path.write_bytes(content)
    with pytest.raises(BioviewError, match="not a bioview model"):
        load_model(path)


def test_an_array_of_objects_is_never_unpickled(path):
    rewrite(path, "0.npy", lambda _: npy(np.array([{}])))
    with pytest.raises(BioviewError, match="damaged"):
        load_model(path)


@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_a_field_that_is_no_number_is_refused(path, number):
    def spoil(text):
        index = json.loads(text)
        index["model"]["durations_s"][0] = number
        return json.dumps(index)

    rewrite(path, "model.json", spoil)
    with pytest.raises(BioviewError, match="damaged"):
        load_model(path)


def test_an_array_that_holds_nan_is_refused(path):
    rewrite(path, "0.npy", lambda content: npy(np.load(io.BytesIO(content)) * np.nan))
    with pytest.raises(BioviewError, match="damaged"):
        load_model(path)


def test_a_newer_format_asks_for_an_upgrade(path):
    newer = {"version": FORMAT_VERSION + 1}
    rewrite(path, "model.json", lambda text: json.dumps(json.loads(text) | newer))
    with pytest.raises(BioviewError, match="Upgrade bioview"):
        load_model(path)
