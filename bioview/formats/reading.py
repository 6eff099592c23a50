"""Any file as a `Recording`. Text files are told apart by what they hold, not by their names."""

import re
from dataclasses import replace
from pathlib import Path

from bioview.core.recording import Recording
from bioview.formats import kinect_sets
from bioview.formats.acclaim import is_amc, read_amc
from bioview.formats.app_labels import load_labels
from bioview.formats.bvh import is_bvh, read_bvh
from bioview.formats.capture import Capture, to_recording
from bioview.formats.joint_table import read_joint_table
from bioview.formats.json_bodies import is_json, read_json_bodies
from bioview.formats.labels_file import is_labels_file
from bioview.formats.options import AS_FOUND, BadFile, ReadOptions, naming
from bioview.formats.recording_file import read_bvrec
from bioview.formats.table_header import find_header
from bioview.formats.table_inline import read_inline
from bioview.formats.table_unnamed import read_unnamed
from bioview.formats.text import MAX_TEXT_BYTES, read_text

VIDEO_SUFFIXES = (
    *(".mp4", ".avi", ".mov", ".mkv", ".webm", ".m4v", ".mpg", ".mpeg", ".wmv", ".flv"),
    *(".ogv", ".3gp", ".mts", ".m2ts", ".ts", ".mjpg", ".mjpeg", ".gif"),
)
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".trc", ".bvh", ".amc", ".skeleton", ".json", ".jsonl")
SUFFIXES = (".bvrec", *_TEXT_SUFFIXES, *VIDEO_SUFFIXES)

_MAX_BYTES = {".amc": 200_000_000, ".json": 300_000_000, ".jsonl": 300_000_000}
"""Lower than for other text, since these take more memory for each byte."""

_REFUSALS = {
    ".asf": "is only a skeleton, without motion. Open one of its .amc files.",
    ".bvmodel": "is a model, not a recording. Give a recording, a skeleton file or a video.",
    ".xef": "is a Kinect Studio clip. Play it in Kinect Studio while bioview records 'kinect'.",
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "is a spreadsheet. Save it as CSV."),
    **dict.fromkeys((".zip", ".gz", ".rar", ".7z", ".tar"), "is an archive. Unpack it first."),
    **dict.fromkeys(
        (".c3d", ".fbx", ".glb", ".gltf", ".mat", ".npy", ".npz", ".h5", ".pkl"),
        "is of a kind that bioview does not read. Export it as BVH, or as a joint table in CSV.",
    ),
    **dict.fromkeys((".html", ".htm", ".svg", ".pdf"), "is a document. Give a recording."),
    **dict.fromkeys((".png", ".jpg", ".jpeg"), "is a still picture. Give a video."),
}


def read_recording(path: Path | str, options: ReadOptions = AS_FOUND) -> Recording:
    """Read a recording, video or skeleton file. Labels made in the app replace its own."""
    recording = read_original(Path(path), options)
    made = load_labels(Path(path), recording.duration_s)
    return replace(recording, labels=made.labels) if made else recording


def read_original(path: Path, options: ReadOptions = AS_FOUND) -> Recording:
    suffix = path.suffix.lower()
    with naming(path):
        path.stat()
        if not path.is_file():
            raise BadFile("is a folder or a device, not a recording. Give one file.")
        if suffix in _REFUSALS:
            raise BadFile(_REFUSALS[suffix])
        if suffix != ".bvrec" and suffix not in VIDEO_SUFFIXES:
            return to_recording(_capture(path, options), path, options)
    recording = _read_binary(path)
    if replace(options, scenario=None) == AS_FOUND:
        return recording
    note = "Options such as --rate and --mirror are for skeleton files, and were not applied."
    return replace(recording, notes=(*recording.notes, note))


def _read_binary(path: Path) -> Recording:
    if path.suffix.lower() == ".bvrec":
        return read_bvrec(path)
    from bioview.formats.video import read_video  # OpenCV is slow to load.

    return read_video(path)


def _capture(path: Path, options: ReadOptions) -> Capture:
    suffix = path.suffix.lower()
    text = read_text(path, _MAX_BYTES.get(suffix, MAX_TEXT_BYTES))
    if suffix == ".bvh" or is_bvh(text):
        return read_bvh(text)
    if suffix == ".amc" or is_amc(text):
        return read_amc(text, path, Path(options.skeleton) if options.skeleton else None)
    if suffix in (".json", ".jsonl") or is_json(text):
        return read_json_bodies(text)
    lines, head = text.split("\n"), re.findall(r"(?m)^.*\S.*$", text[:4000])[:3]
    if suffix == ".skeleton" or kinect_sets.is_ntu(head):
        return kinect_sets.read_ntu(lines)
    if head and kinect_sets.is_msr(head, path):
        return kinect_sets.read_msr(lines)
    if kinect_sets.UTKINECT_NAME.fullmatch(path.stem) and suffix == ".txt":
        return kinect_sets.read_utkinect(lines, path)
    return _table(lines, options)


def _table(lines: list[str], options: ReadOptions) -> Capture:
    header = find_header(lines)
    if header and kinect_sets.is_precog(header, lines):
        return kinect_sets.read_precog(header, lines)
    if header:
        return read_joint_table(header, lines, needs_clock=options.rate_hz is None)
    if is_labels_file(lines):
        raise BadFile("is a labels file, not a recording. Train on it, or open a file it lists.")
    return read_inline(lines) or read_unnamed(lines)
