"""The public data sets under BIOVIEW_DATA, each read once."""

import os
from functools import cache
from pathlib import Path

from bioview.core.takes import Take
from bioview.formats.datasets import read_data_set


def data_path(name: str) -> Path:
    return Path(os.environ["BIOVIEW_DATA"], name)


@cache
def takes_of(name: str) -> tuple[Take, ...]:
    return read_data_set(data_path(name)).takes
