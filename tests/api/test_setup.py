import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bioview.api import qt_check, setup
from bioview.core.errors import BioviewError
from bioview.sources import cameras, kinect_bindings
from bioview.video import pose_files
from tests.sources.fake_kinect import FakeKinect
from tests.sources.kinect_scenes import moment

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Qt needs nothing more elsewhere")


@pytest.fixture
def bare(monkeypatch):
    """No camera, a Kinect's driver without its sensor, and a pose model that can be fetched."""
    sensor = FakeKinect()
    monkeypatch.setattr(cameras, "list_cameras", list)
    monkeypatch.setattr(kinect_bindings, "load", sensor.bindings)
    monkeypatch.setattr(setup, "KINECT_WAIT_S", 0.01)
    monkeypatch.setattr(pose_files, "fetch_pose", lambda folder: folder or Path("cache"))
    monkeypatch.setattr(pose_files, "pose_problem", lambda: None)
    return sensor


def test_missing_devices_are_reported_with_fixes_and_do_not_fail(bare):
    findings = {finding.topic: finding for finding in setup.set_up(Path("models"))}
    assert list(findings) == ["Window", "Camera", "Kinect", "Pose model"]
    assert [finding.ok for finding in findings.values()] == [True, False, False, True]
    assert "Plug one in" in str(findings["Camera"])
    assert "USB 3" in str(findings["Kinect"])
    assert "models" in findings["Pose model"].text
    assert not bare.is_open


def test_working_devices_are_named(bare, monkeypatch, tmp_path):
    attached = [cameras.Camera(2, "BRIO", str(tmp_path), 200, 2)]
    monkeypatch.setattr(cameras, "list_cameras", lambda: attached)
    monkeypatch.setattr(setup, "KINECT_WAIT_S", 60)
    bare.moments.append(moment(0, {}))
    findings = list(setup.set_up())
    assert all(finding.ok for finding in findings)
    assert findings[1].text == "webcam:2 (BRIO)"


def test_a_failed_fetch_fails_only_after_the_report(bare, monkeypatch):
    def fetch(folder):
        raise BioviewError("no connection")

    monkeypatch.setattr(pose_files, "fetch_pose", fetch)
    findings = setup.set_up()
    assert [next(findings).topic for _ in range(3)] == ["Window", "Camera", "Kinect"]
    with pytest.raises(BioviewError, match="no connection"):
        next(findings)


def test_the_check_imports_nothing_heavy():
    program = (
        "import sys; from bioview.api.setup import check_window; check_window();"
        "print({'PyQt6', 'cv2', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@linux_only
@pytest.mark.parametrize(("display", "words"), [("", "no display"), ("none", "does not answer")])
def test_a_missing_display_is_explained(monkeypatch, display, words):
    monkeypatch.setattr(qt_check, "missing_libraries", lambda files: [])
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", display)
    with pytest.raises(BioviewError, match=f"{words}.*QT_QPA_PLATFORM=offscreen"):
        setup.check_window()


@linux_only
def test_a_library_that_the_loader_cannot_find_is_named(tmp_path):
    real = shutil.which("ls")
    program = tmp_path / "needs-more"
    program.write_bytes(Path(real).read_bytes().replace(b"libc.so.6\0", b"libQ.so.7\0"))
    program.chmod(0o755)
    assert qt_check.missing_libraries([program]) == ["libQ.so.7"]
    assert qt_check.missing_libraries([Path(real), tmp_path / "absent"]) == []


@linux_only
@pytest.mark.parametrize(
    ("manager", "command"),
    [
        ("apt-get", "sudo apt-get install libegl1 libglib2.0-0 libxkbcommon-x11-0"),
        ("dnf", 'sudo dnf install "libEGL.so.1()(64bit)" "libglib-2.0.so.0()(64bit)"'),
        ("pacman", "sudo pacman -S"),
    ],
)
def test_missing_libraries_come_with_the_command_that_installs_them(monkeypatch, manager, command):
    missing = ["libEGL.so.1", "libglib-2.0.so.0", "libxkbcommon-x11.so.0"]
    monkeypatch.setattr(qt_check, "missing_libraries", lambda files: missing)
    monkeypatch.setattr(shutil, "which", lambda name: name == manager)
    with pytest.raises(BioviewError) as error:
        setup.check_window()
    assert command in str(error.value)
