"""Every command and its API call, on small and large synthetic inputs.

A command is a new process, so it includes starting Python, the imports and loading the model. The
API call is the same job in a process that has done it once.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np

import bioview
from benchmarks.measuring import timed
from bioview.formats.joint_table import write_joint_table
from bioview.sources import synthetic

LONG_S = 300
LARGE_SUBJECTS = 12


def write_data_set(folder, actions, subjects):
    folder.mkdir()
    lines = ["file,action,subject"]
    for index, take in enumerate(synthetic.clips(actions, range(subjects))):
        write_joint_table(take.recording, folder / f"{index}.csv")
        lines.append(f"{index}.csv,{take.labels[0].action},{take.subject}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return f"{len(lines) - 1} clips"


def write_long_stream(path):
    joints_m = synthetic.stream(synthetic.ACTIONS, 99).recording.joints_m[:]
    frames = np.arange(30 * LONG_S)
    write_joint_table(bioview.Recording(frames / 30, joints_m[frames % len(joints_m)]), path)
    return f"{LONG_S // 60} minutes"


def on_file(file):
    yield f"info {file}", lambda: bioview.info(file)
    yield f"convert {file} a.bvrec --force", lambda: bioview.convert(file, "a.bvrec", force=True)
    yield "convert a.bvrec a.csv --force", lambda: bioview.convert("a.bvrec", "a.csv", force=True)
    yield f"classify starter {file}", lambda: bioview.classify("starter", file)
    yield f"explain starter {file}", lambda: bioview.explain("starter", file)
    yield f"detect starter {file}", lambda: bioview.detect("starter", file)
    yield (
        f"record {file} -o b.bvrec --duration 1 --force",
        lambda: bioview.record(file, "b.bvrec", duration_s=1, force=True),
    )
    yield f"open {file} --screenshot a.png --at 1 --force", None


def on_data_set(data):
    def evaluate():
        bioview.write_report(bioview.evaluate(data, test_subjects=["0"]), Path("a.html"))

    yield f"info {data}", lambda: bioview.info(data)
    yield f"train {data} -o a.bvmodel --force", lambda: bioview.train(data, "a.bvmodel", force=True)
    yield f"evaluate {data} --test-subjects 0 --report a.html --force", evaluate
    yield "info a.bvmodel", lambda: bioview.info("a.bvmodel")


def seconds(work):
    return f"{timed(work)[0]:.2f}"


def process_seconds(*arguments, **settings):
    command, environment = [sys.executable, *arguments], os.environ | settings

    def run():
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{shlex.join(arguments)} failed:\n{done.stderr}")

    return seconds(run)


def report(size, jobs, warm_up):
    for line, call in jobs:
        if warm_up and call:
            call()
        command_s = process_seconds("-m", "bioview", *shlex.split(line))
        api_s = seconds(call) if call else ""
        print(f"| `{line.removesuffix(' --force')}` | {size} | {command_s} | {api_s} |", flush=True)


def main():
    write_joint_table(synthetic.clip("wave", 99).recording, Path("clip.csv"))
    print("| command | input | as a command, s | API call, s |\n| --- | --- | --- | --- |")
    for baseline in ("pass", "import numpy, numba"):
        print(f"| baseline: `python -c '{baseline}'` | | {process_seconds('-c', baseline)} | |")
    first = ("-m", "bioview", "classify", "starter", "clip.csv")
    first_s = process_seconds(*first, NUMBA_CACHE_DIR=str(Path("empty-cache").resolve()))
    print(f"| `classify starter clip.csv`, first run, which compiles | one clip | {first_s} | |")
    report("", [("--help", None), ("lessons", bioview.lessons)], warm_up=True)
    report("one clip", on_file("clip.csv"), warm_up=True)
    report(write_long_stream(Path("long.csv")), on_file("long.csv"), warm_up=False)
    small = write_data_set(Path("small"), synthetic.ACTIONS[:3], 3)
    report(small, on_data_set("small"), warm_up=True)
    large = write_data_set(Path("large"), synthetic.ACTIONS, LARGE_SUBJECTS)
    report(large, on_data_set("large"), warm_up=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "BIOVIEW_HOME": scratch}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        main()
