"""Starting the window, and keeping any error from ending it."""

import gc
import logging
import signal
import sys
import time
from functools import cache
from pathlib import Path

from numba.core import event
from PyQt6.QtCore import QBuffer, QSettings, QTimer, qInstallMessageHandler
from PyQt6.QtGui import QIcon
from PyQt6.QtWidgets import QApplication, QWidget

from bioview.api.inputs import AS_FOUND, open_model
from bioview.core.errors import BioviewError
from bioview.core.files import bundled, home_folder, written_whole
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.live.session import POLL_S, Session
from bioview.sources.opening import DEMO, open_source
from bioview.ui import theme, widgets
from bioview.ui.jobs import describe, stop_all
from bioview.ui.main_window import MainWindow
from bioview.ui.opener import usual_model

_SWITCH_S = 0.0005
"""Python's own 5 ms would let a busy worker hold up every step of a repaint."""
_LAYOUT_PASSES = 4
_WAKE_MS = 250


@cache
def application() -> QApplication:
    """The one themed application. Without its hook, Qt aborts on an error in a slot."""
    qInstallMessageHandler(lambda kind, context, text: _pass_on(text or ""))
    app = QApplication.instance() or QApplication(["bioview"])
    assert isinstance(app, QApplication)
    app.setWindowIcon(QIcon(str(bundled("resources/icon.svg"))))
    theme.apply(app)
    sys.setswitchinterval(_SWITCH_S)
    sys.excepthook = lambda kind, error, trace: report(error)
    return app


def _pass_on(text: str) -> None:
    """Qt's own messages, but for its complaints that an offscreen window is not a real one."""
    if not text.startswith("This plugin does not support"):
        logging.getLogger("bioview").warning("%s", text)


def report(error: BaseException) -> None:
    """Show an error that nothing caught, in the window that the user is looking at."""
    message, active = describe(error), QApplication.activeWindow()
    windows = [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow)]
    if main := next((window for window in windows if window.isVisible()), None):
        main.notice.warn(message)
    elif not QApplication.activeModalWidget():
        widgets.show_error(active, message)


def run(
    source: str = DEMO,
    model: str | None = None,
    screenshot: Path | None = None,
    at_s: float | None = None,
    options: ReadOptions = AS_FOUND,
    presenter: bool = False,
    show_by_s: float = 0.0,
) -> int:
    """Show the window until it is closed, or save it as it looks at `at_s` and return.

    The window waits for its first decision until `show_by_s`, by `time.monotonic`.
    """
    application()
    window = open_window(source, model, options, interactive=screenshot is None)
    try:
        _await_decision(window.session, show_by_s)
        window.feed.tick()
        window.show()
        if presenter:
            window.presenter.enter()
        if screenshot:
            save_screenshot(window, screenshot, at_s)
            return 0
        if at_s:
            window.session.seek(at_s)
        return _until_closed(window)
    finally:
        window.close()


def run_workbench(path: Path | None = None, options: ReadOptions = AS_FOUND) -> int:
    from bioview.ui.workbench.window import Workbench

    application()
    window = Workbench()
    window.show()
    if path:
        window.open_folder(path, options)
    status = _until_closed(window)
    stop_all()
    return status


def _until_closed(window: QWidget) -> int:
    for stop in (signal.SIGINT, signal.SIGTERM):
        # A handler can run in the middle of a repaint, which is no time to close.
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    waker = QTimer(window)  # Python handles a signal only while some of its own code runs.
    waker.timeout.connect(lambda: None)
    waker.start(_WAKE_MS)
    settle_memory()
    with event.install_listener("numba:compile", _Settling()):
        return application().exec()


def settle_memory() -> None:
    """A full collection would walk everything that was imported, and stall a frame or two."""
    gc.freeze()


class _Settling(event.Listener):
    """What a first launch compiles would lengthen each full collection in the same way."""

    def on_start(self, _: event.Event) -> None:
        pass

    def on_end(self, _: event.Event) -> None:
        gc.collect()
        settle_memory()


def open_window(
    source: str, model: str | None = None, options: ReadOptions = AS_FOUND, interactive: bool = True
) -> MainWindow:
    """Bad input is refused before a window appears, unless the user can be asked about it."""
    name = model or usual_model(source)
    loaded = open_model(name)
    try:
        opened = open_source(source, options)
    except Ambiguous:
        if not interactive:
            raise
        opened = None
    settings = QSettings(str(home_folder() / "window.ini"), QSettings.Format.IniFormat)
    window = MainWindow(settings if interactive else None)
    window.opener.use_model(loaded, Path(name).name, chosen=model is not None)
    if opened:
        window.opener.use_source(opened)
    else:
        window.opener.open(source, options)
    return window


def _await_decision(session: Session, until_s: float) -> None:
    """Loading stalls a window: LiteRT holds the GIL, and four new threads crowd the first paint."""
    is_file = session.snapshot().playback is not None
    if is_file:
        session.pause()
    while time.monotonic() < until_s:
        snapshot = session.snapshot()
        if snapshot.analysis or snapshot.problem or not snapshot.source:
            break
        time.sleep(POLL_S)
    if is_file:
        session.play()


def save_screenshot(window: MainWindow, path: Path, at_s: float | None) -> None:
    playback = window.session.snapshot().playback
    if playback and at_s is not None and at_s > playback.end_s + 1:
        raise BioviewError(
            f"{playback.recording.name} ends at {playback.end_s:.1f} s, before {at_s:g} s. "
            "Give an earlier time to --at."
        )
    middle_s = (playback.start_s + playback.end_s) / 2 if playback else 0.0
    window.session.settle(middle_s if at_s is None else at_s)
    # Panels come and go with what they are fed, and a panel is fed only once it is in sight.
    for _ in range(_LAYOUT_PASSES):
        window.feed.tick()
        QApplication.processEvents()
    png = QBuffer()
    window.grab().save(png, "PNG")
    with written_whole(path) as partial:
        partial.write_bytes(png.data().data())
