"""Each output, read by a real receiver on this computer."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bioview.core.body import nobody
from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.live.audience import Audience
from bioview.live.outputs import Outputs, OutputSettings
from tests.live.fakes import feed
from tests.live.osc_receiver import OscReceiver

ENDED = Event('=saluté, "<b>"', 1.0, 2.5, 1.75, 0.5, "mostly the right arm")
BEGUN = replace(ENDED, ongoing=True)


@pytest.fixture
def receiver():
    with OscReceiver() as receiver:
        yield receiver


def test_osc_sends_each_event_once_and_then_its_end(session, device, stream, expected, receiver):
    session.outputs.configure(OutputSettings(osc=receiver.target))
    feed(session, device, stream.frames())
    session.close()
    for event in expected:
        assert receiver.next()[:2] == ("/bioview/event", event.action)
        end = ("/bioview/end", event.action, event.confidence, event.end_s - event.start_s)
        assert receiver.next() == pytest.approx(end)
    assert receiver.is_drained()


@pytest.mark.parametrize("held_at_first", [False, True])
def test_an_end_is_sent_only_if_its_event_was(receiver, held_at_first):
    with Outputs(OutputSettings(osc=receiver.target)) as outputs:
        audience = Audience(outputs)
        for event, held in (BEGUN, held_at_first), (ENDED, not held_at_first):
            audience.holds_events = held
            audience.tell_decision("camera", None, [event])
    for address in () if held_at_first else ("/bioview/event", "/bioview/end"):
        assert receiver.next()[0] == address
    assert receiver.is_drained()


def test_osc_sends_memberships_and_joints_on_request(session, device, stream, model, receiver):
    session.outputs.configure(OutputSettings(osc=receiver.target, memberships=True, joints=True))
    first = next(stream.frames())
    feed(session, device, [first])
    analysis = session.snapshot().analysis
    got = {address: values for address, *values in (receiver.next() for _ in range(4))}
    assert got["/bioview/actions"] == list(model.actions)
    assert got["/bioview/memberships"] == pytest.approx(analysis.memberships)
    assert got["/bioview/joints"] == pytest.approx(first.joints_m.ravel())
    assert got["/bioview/state"] == [analysis.state.name.lower()]


def test_osc_keeps_text_as_text_and_never_sends_nan(receiver):
    joints_m = nobody()
    with Outputs(OutputSettings(osc=receiver.target, joints=True)) as outputs:
        outputs.send_frame(Frame(0.0, joints_m))
        joints_m[0] = 1, 2, 3
        outputs.send_frame(Frame(0.1, joints_m))
        outputs.send_event(BEGUN)
    assert receiver.next() == ("/bioview/joints", 1, 2, 3, *np.zeros(57))
    assert receiver.next() == ("/bioview/event", ENDED.action, 0.5)


def test_osc_sends_a_name_that_is_not_valid_text(receiver):
    with Outputs(OutputSettings(osc=receiver.target)) as outputs:
        outputs.send_event(replace(BEGUN, action="salut\udce9\0s"))
    assert receiver.next() == ("/bioview/event", "salut??s", 0.5)


@pytest.mark.parametrize("target", ["9000", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:99999", ":9"])
def test_a_bad_osc_address_is_refused_before_any_file_is_made(target, tmp_path):
    with pytest.raises(BioviewError, match="HOST:PORT"):
        Outputs(OutputSettings(osc=target, csv=tmp_path / "events.csv"))
    assert list(tmp_path.iterdir()) == []


def test_files_hold_each_ended_event_at_once(tmp_path):
    settings = OutputSettings(jsonl=tmp_path / "events.jsonl", csv=f"{tmp_path}/events.csv")
    with Outputs(settings) as outputs:
        outputs.send_test()
        outputs.send_event(BEGUN, "webcam")
        outputs.configure(replace(settings, joints=True))
        outputs.send_event(ENDED, "webcam")
        (line,) = settings.jsonl.read_text().splitlines()
        (row,) = csv.DictReader(settings.csv.read_text("utf-8-sig").splitlines())
    numbers = {"start": 1.0, "end": 2.5, "decided": 1.75, "confidence": 0.5}
    wanted = {"file": "webcam", "action": ENDED.action, **numbers, "reason": ENDED.reason}
    assert json.loads(line) == wanted
    assert row == {key: str(value) for key, value in wanted.items()} | {
        "action": f"'{ENDED.action}"
    }


def test_an_existing_file_is_kept(tmp_path):
    (path := tmp_path / "events.csv").write_text("mine")
    with pytest.raises(BioviewError, match="already exists"):
        Outputs(OutputSettings(csv=path))
    assert path.read_text() == "mine"


def test_a_full_disk_is_reported_and_stops_no_other_output(tmp_path, receiver):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with Outputs(OutputSettings(osc=receiver.target, jsonl=tmp_path / "events.jsonl")) as outputs:
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            outputs.send_event(ENDED)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert "events.jsonl failed" in outputs.problem and receiver.next()[0] == "/bioview/end"
        outputs.send_event(ENDED)
        assert outputs.problem == ""


def test_without_pylsl_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pylsl", None)
    with pytest.raises(BioviewError, match="pip install pylsl"):
        Outputs(OutputSettings(lsl=True))


def example(root, name, *arguments, **options):
    command = [sys.executable, root / "examples" / name, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def test_the_example_osc_receiver_hears_the_test_button(pytestconfig):
    with example(pytestconfig.rootpath, "osc_receiver.py", "0") as listener:
        try:
            port = listener.stdout.readline().split()[-1]
            with Outputs(OutputSettings(osc=f"127.0.0.1:{port}")) as outputs:
                outputs.send_test()
            lines = [listener.stdout.readline() for _ in range(2)]
        finally:
            listener.kill()
    assert lines == ["test began (100%)\n", "test ended after 0.0 s\n"]


SEND_MARKERS = """
import sys
from bioview.live.outputs import Outputs, OutputSettings

with Outputs(OutputSettings(lsl=True)) as outputs:
    assert outputs.await_receiver(60)
    outputs.send_test()
    sys.stdin.read()
"""


def test_the_example_lsl_receiver_hears_the_markers(pytestconfig, tmp_path):
    """liblsl reads its settings once, so both ends run in processes that are held to loopback."""
    pytest.importorskip("pylsl")
    settings = Path(__file__).with_name("lsl_api.cfg").read_text()
    (config := tmp_path / "lsl_api.cfg").write_text(f"{settings}SessionID = test{os.getpid()}\n")
    options = {"env": os.environ | {"LSLAPICFG": str(config)}, "cwd": pytestconfig.rootpath}
    with (
        subprocess.Popen([sys.executable, "-c", SEND_MARKERS], stdin=subprocess.PIPE, **options),
        example(pytestconfig.rootpath, "lsl_receiver.py", **options) as listener,
    ):
        try:
            markers = (line.split()[1] for line in listener.stdout if line[0].isdigit())
            assert [next(markers), next(markers)] == ["test", "test/end"]
        finally:
            listener.kill()
