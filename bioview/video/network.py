"""One neural network on LiteRT."""

import os
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from bioview.core.arrays import Floats

_STANDARD_ERROR = 2
_hushing = threading.Lock()
_spare: defaultdict[Path, list[Any]] = defaultdict(list)
"""Interpreters that earlier networks left. Loading one holds the GIL, which stalls a window."""


class Network:
    """Not for use by two threads at once."""

    def __init__(self, path: Path) -> None:
        try:
            self._interpreter = _spare[path].pop()
        except IndexError:
            self._interpreter = _loaded(path)
        weakref.finalize(self, _spare[path].append, self._interpreter)
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = {o["name"]: o["index"] for o in self._interpreter.get_output_details()}

    def run(self, inputs: Floats, *names: str) -> list[Floats]:
        self._interpreter.set_tensor(self._input, inputs[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(self._outputs[name])[0] for name in names]


def _loaded(path: Path) -> Any:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
    with _hushed():
        interpreter.allocate_tensors()
    return interpreter


@contextmanager
def _hushed() -> Iterator[None]:
    """LiteRT announces its XNNPACK delegate from C++, and Python has no switch for that."""
    with _hushing, ExitStack() as undo, Path(os.devnull).open("wb") as nowhere:
        with suppress(OSError):  # A windowed program may have no standard error.
            kept = os.dup(_STANDARD_ERROR)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, _STANDARD_ERROR)
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
