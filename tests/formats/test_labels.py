"""Labels files, the CSV writer, and labels made in the app."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.formats.app_labels import AppLabels, forget_labels, load_labels, save_labels
from bioview.formats.csv_text import csv_text, write_csv
from bioview.formats.labels_file import HEADINGS, read_labels_file
from bioview.formats.listed_set import listed_entries
from bioview.formats.reading import read_recording
from bioview.formats.subjects import plain_subject, subject_in_name
from tests.formats.bodies import table, text, waving, write

EXPECTED = [("a.csv", "grüßen là", "1", (0.5, 1.25)), ("b c.csv", "<b>wave</b>", "Zoë", None)]


def rows_of(path):
    rows, faults = read_labels_file(path)
    assert not faults
    return [(row.file, row.action, row.subject, row.span_s) for row in rows]


@given(
    separator=st.sampled_from([",", ";", "\t", " ; "]),
    comma=st.booleans(),
    header=st.sampled_from([HEADINGS, ("File name", "LABEL", "Person", "Start (s)", "end_time")]),
    above=st.sampled_from(["", "Which file holds which action\n,,,,\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    order=st.permutations(range(5)),
)
def test_every_way_of_saving(tmp_path_factory, separator, comma, header, above, encoding, order):
    times = ('"0,5"', '"1,25"') if comma else ("0.5", "0:01.25")
    rows = [
        header,
        ("a.csv", " grüßen là ", "01", *times),
        ("b c.csv", "<b>wave</b>", "Zoë", "", ""),
    ]
    content = above + text([[row[column] for column in order] for row in rows], separator) + "\n"
    path = write(tmp_path_factory.mktemp("saved") / "labels.csv", content, encoding)
    assert rows_of(path) == EXPECTED


@given(st.text("=+-@'\",;<>&éß字😀ab1", min_size=1))
def test_names_stay_text_and_read_back_unchanged(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("written") / "labels.csv"
    write_csv(path, HEADINGS, [("a.csv", name, None, 0.0, 1.5)])
    assert rows_of(path) == [("a.csv", name, None, (0.0, 1.5))]
    _, cells = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    assert cells[1][0] not in "=+-@"


def test_numbers_are_written_as_numbers():
    assert csv_text(["a", "b", "c"], [(-1.5, float("nan"), "=1+1")]) == "a,b,c\n-1.5,,'=1+1\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.csv,wave,1,2,1", "later end"),
        ("a.csv,wave,1,2,", "later end"),
        ("a.csv,wave,1,soon,3", "'soon' as its start"),
        ("a.csv,wave,1,0,5,1,5", "7 cells under 5 headings"),
        ("a.csv,wave,1,0:00:01:15,3", "'0:00:01:15' as its start"),
        (",wave,1,0,1", "names no file"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_kept(tmp_path, row, cause):
    path = write(tmp_path / "labels.csv", f"{','.join(HEADINGS)}\n{row}\nb.csv,bow,2,0.5,1.5\n")
    rows, (fault,) = read_labels_file(path)
    assert [row.file for row in rows] == ["b.csv"]
    assert "labels.csv, line 2" in fault and cause in fault


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("file,subject", "not a labels file"),
        ("file,action,start", "no column 'end'"),
        ("file,action,start_frame,end_frame", "in seconds"),
        ("file,action,onset_frame,offset_frame", "in seconds"),
        ("file,action,from_frame,to_frame", "in seconds"),
        ("file,action,t0,t1", "in seconds"),
        ("file,action,Action", "two columns"),
    ],
)
def test_a_header_that_would_be_misread_is_refused(tmp_path, header, cause):
    with pytest.raises(BioviewError, match=cause):
        read_labels_file(write(tmp_path / "labels.csv", f"{header}\na.csv,wave\n"))


def test_times_under_unknown_headings_do_not_make_a_stream_one_clip(tmp_path):
    rows = ";file;action;début;fin\n0;a.csv;wave;1;2\n1;a.csv;wave;5;6\n2;b.csv;bow\n3;b.csv;bow;;"
    entries, (message,) = listed_entries(write(tmp_path / "labels.csv", rows))
    assert [entry.path.name for entry in entries] == ["b.csv"]
    assert "lines 2 and 3" in message and "'start' and 'end'" in message


def test_subjects():
    assert {plain_subject(text) for text in ("3", "03", " s03", "P3", "3.0", "person_3")} == {"3"}
    assert [plain_subject(text) for text in ("0", "30", "bd", "3b")] == ["0", "30", "bd", "3b"]


def test_a_unit_in_a_files_name_is_no_subject():
    names = "clip_10s_2", "cam_720p_1", "1080p30", "anna's 2", "cafés 2"
    assert set(map(subject_in_name, names)) == {None}
    assert set(map(subject_in_name, ("a01s03e01", "1080p30_s3", "sub-03_task", "2_P 3"))) == {"3"}


@pytest.mark.parametrize(
    "made",
    [
        AppLabels((Label("=wave", 0.04, 0.2), Label("bow", 0.1, 0.4)), "Zoë"),
        AppLabels((Label("wave", 0.0, 0.44),), None, is_stream=False),
        AppLabels((), "2"),
        AppLabels((), "2", is_stream=False),
    ],
    ids=["stream", "clip", "background", "left out"],
)
@pytest.mark.parametrize("writable", [True, False])
def test_app_labels_come_back_and_leave_the_original_alone(tmp_path, made, writable):
    path = write(tmp_path / "take.csv", table(waving()))
    original = path.read_bytes()
    if not writable:
        (tmp_path / "take.csv.labels.csv").mkdir()
    assert load_labels(path) is None
    save_labels(path, made)
    assert load_labels(path, 0.44) == made
    assert read_recording(path).labels == made.labels
    forget_labels(path)
    assert load_labels(path) is None
    assert path.read_bytes() == original


@pytest.mark.parametrize(
    "content",
    [
        "Observation id,Media file,Subject,Behavior,Start (s),Stop (s)\no,a.csv,3,bow,0.5,1.5",
        "Begin Time - ss.msec\tEnd Time - ss.msec\tlabel\tFile\tsubj\n0.5\t1.5\tbow\ta.csv\t3",
        "filename,gesture_name,user_id,tStart (msec),tEnd (msec)\na.csv,bow,3,500,1500",
        "file,action,subject,Start (mm:ss),End (h:mm:ss)\na.csv,bow,3,00:00.5,0:00:01.5",
        "Clip,Action,Actor,In,Out\na.csv,bow,3,0.5,1.5",
    ],
)
def test_headings_of_other_tools(tmp_path, content):
    (row,), faults = read_labels_file(write(tmp_path / "labels.csv", content))
    assert (row.file, row.action, row.subject, row.span_s) == ("a.csv", "bow", "3", (0.5, 1.5))
    assert not faults
