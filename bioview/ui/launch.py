"""Opening the window, with the checks that must come before Qt is imported."""

import os
import sys
import time
from pathlib import Path

from bioview.api.inputs import AS_FOUND
from bioview.api.setup import check_window
from bioview.core.files import check_output
from bioview.formats.options import ReadOptions

_HIDDEN_S = 2.0
"""How long a launch may keep the window back, to open it with the recogniser loaded."""


def show(
    source: str | Path = "demo",
    model: str | Path | None = None,
    *,
    screenshot: str | Path | None = None,
    at_s: float | None = None,
    presenter: bool = False,
    options: ReadOptions = AS_FOUND,
    force: bool = False,
) -> int:
    """Show the window until it is closed, or save it as it looks at `at_s`. Returns Qt's status."""
    show_by_s = time.monotonic() + _HIDDEN_S - time.process_time()  # Imports count too.
    picture = None if screenshot is None else Path(screenshot)
    if picture:
        check_output(picture, force)
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    check_window()
    from bioview.ui import app

    return app.run(
        str(source),
        None if model is None else str(model),
        screenshot=picture,
        at_s=at_s,
        options=options,
        presenter=presenter,
        show_by_s=show_by_s,
    )
