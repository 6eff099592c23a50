"""Who hears of a live run: the outputs, and any listeners in this program."""

from collections.abc import Callable, Sequence

from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.live.outputs import Outputs
from bioview.recognition.analysis import Analysis

OnFrame = Callable[[Frame], None]
OnEvent = Callable[[Event], None]


class Audience:
    """One thread adds and removes listeners, while the pipeline's threads tell them."""

    def __init__(self, outputs: Outputs) -> None:
        self.holds_events = False
        """While true, an event that begins reaches the listeners alone, and so does its end."""
        self._outputs = outputs
        self._held: set[tuple[str, float]] = set()
        self._listeners: tuple[tuple[OnFrame | None, OnEvent | None], ...] = ()

    def listen(
        self, on_frame: OnFrame | None = None, on_event: OnEvent | None = None
    ) -> Callable[[], None]:
        """They are called on the pipeline's threads, and must be quick. Returns how to stop."""
        listener = (on_frame, on_event)
        self._listeners += (listener,)

        def stop() -> None:
            self._listeners = tuple(other for other in self._listeners if other is not listener)

        return stop

    def tell_frame(self, frame: Frame) -> None:
        self._outputs.send_frame(frame)
        for on_frame, _ in self._listeners:
            if on_frame:
                on_frame(frame)

    def tell_decision(
        self, source: str, analysis: Analysis | None, events: Sequence[Event]
    ) -> None:
        for event in events:
            key = event.action, event.decided_s
            if event.ongoing and self.holds_events:
                self._held.add(key)
            elif key in self._held:
                self._held.remove(key)
            else:
                self._outputs.send_event(event, source)
            for _, on_event in self._listeners:
                if on_event:
                    on_event(event)
        if analysis:
            self._outputs.send_analysis(analysis)
