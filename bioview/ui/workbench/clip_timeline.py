"""The timeline of one judged clip, tied to the clock that plays it."""

from bioview.core.events import Event
from bioview.recognition.results import JudgedClip
from bioview.ui.clip_player import Clock
from bioview.ui.timeline import Timeline
from bioview.ui.workbench.hotkeys import bind


class ClipTimeline(Timeline):
    def __init__(self, clock: Clock) -> None:
        super().__init__()
        self._clock = clock
        clock.moved.connect(self.set_playhead)
        self.scrubbed.connect(clock.scrub)
        bind(self, "Space", clock.toggle)

    def show_clip(self, clip: JudgedClip | None) -> None:
        self.show_labels([clip.label] if clip else [])
        self.show_answer(clip)
        if clip:
            self.set_actions(clip.analysis.actions)
            self.set_range(clip.label.start_s, clip.label.end_s)
            self._clock.loop(*self.range_s)

    def show_answer(self, clip: JudgedClip | None) -> None:
        if clip is None or (said := clip.answer) is None:
            self.show_events([])
            return
        confidence = float(clip.analysis.memberships[clip.analysis.best])
        self.show_events([Event(said, start, end, end, confidence) for start, end in clip.judged_s])
