"""Recognise human actions live, and show why.

The jobs of the command line are functions here: `train`, `classify`, `detect`, `explain` and so on.
Each is imported at its first use, so that importing bioview costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "BioviewError": "core.errors",
    "Cancelled": "core.errors",
    "DataSet": "core.takes",
    "Label": "core.events",
    "OutputSettings": "live.outputs",
    "ReadOptions": "formats.options",
    "Recording": "core.recording",
    "Take": "core.takes",
    "VideoOptions": "video.options",
    "classify": "api.clips",
    "convert": "api.files",
    "detect": "api.streams",
    "evaluate": "api.evaluate",
    "explain": "api.clips",
    "forget": "api.teach",
    "forget_all": "api.teach",
    "info": "api.files",
    "lessons": "api.teach",
    "open_data_set": "api.inputs",
    "open_model": "api.inputs",
    "open_recording": "api.inputs",
    "record": "api.streams",
    "set_up": "api.setup",
    "show": "ui.launch",
    "summary": "api.summary",
    "teach": "api.teach",
    "train": "api.training",
    "write_report": "api.report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bioview' has no attribute {name!r}")
    return getattr(import_module(f"bioview.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
