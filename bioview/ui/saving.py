"""Recording, saving the last minute, and exporting what is on show."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PyQt6.QtWidgets import QWidget

from bioview.live.session import Session
from bioview.live.snapshot import Snapshot
from bioview.ui import export
from bioview.ui.commands import command
from bioview.ui.feed import Feed


class Saving:
    def __init__(self, window: QWidget, session: Session, feed: Feed) -> None:
        self._window, self._session, self._feed = window, session, feed
        self.record = command(
            window, "Record…", self._record_or_stop, "Ctrl+R", icon="record", short="Record",
            about="Record the skeleton and the events, or stop. File has a choice with video",
        )  # fmt: skip
        self.record_video = command(window, "Record with video…", partial(self._ask_record, True))
        self.stretch = command(
            window, "Save this stretch…", partial(self._ask_save, False), "Ctrl+S"
        )
        self.stretch_video = command(
            window, "Save this stretch with video…", partial(self._ask_save, True)
        )
        self.contributions = command(window, "Contributions as CSV…", self._export_contributions)
        self.events = command(window, "Events as CSV…", self._export_events)
        feed.bind(_what_there_is, self._enable)

    def _enable(
        self, frame: bool, picture: bool, recording: bool, explanation: bool, events: bool
    ) -> None:
        self.record.setText("Stop recording" if recording else "Record…")
        self.record.setIconText("Stop" if recording else "Record")
        self.record.setEnabled(frame or recording)
        self.record_video.setEnabled(picture and not recording)
        self.stretch.setEnabled(frame)
        self.stretch_video.setEnabled(picture)
        self.contributions.setEnabled(explanation)
        self.events.setEnabled(events)

    def _record_or_stop(self) -> None:
        if self._session.snapshot().recording_to:
            self._session.stop_recording()
        else:
            self._ask_record(video=False)

    def _ask_record(self, video: bool) -> None:
        if path := self._ask_path("Record to"):
            self._session.start_recording(path, video=video, force=True)

    def _ask_save(self, video: bool) -> None:
        # Frozen first, since the moment that is wanted would scroll away during the dialog.
        was_live = self._session.snapshot().playback is None
        self._session.rewind()
        try:
            if path := self._ask_path("Save this stretch"):
                self._session.save_stretch(path, video=video, force=True)
        finally:
            if was_live:
                self._session.go_live()

    def _ask_path(self, title: str) -> Path | None:
        """The dialog asks before an existing file is chosen."""
        name = f"bioview {datetime.now():%Y-%m-%d %H%M%S}"
        return export.ask_path(self._window, title, name, {"bvrec": "bioview recording"})

    def _export_contributions(self) -> None:
        snapshot = self._feed.snapshot
        export.export_contributions(self._window, snapshot.analysis, snapshot.source)

    def _export_events(self) -> None:
        snapshot = self._feed.snapshot
        export.export_events(self._window, snapshot.events, snapshot.source)


def _what_there_is(snapshot: Snapshot) -> tuple[bool, ...]:
    frame, analysis = snapshot.frame, snapshot.analysis
    return (
        frame is not None,
        frame is not None and frame.picture is not None,
        snapshot.recording_to is not None,
        analysis is not None and analysis.explanation is not None,
        bool(snapshot.events),
    )
