"""An event as one line of JSON or CSV."""

from bioview.core.events import Event

COLUMNS = ("file", "action", "start", "end", "decided", "confidence", "reason")


def event_row(event: Event, file: str) -> dict[str, str | float]:
    """Times are seconds from the source's first frame."""
    numbers = (event.start_s, event.end_s, event.decided_s, event.confidence)
    rounded = (round(float(number), 4) for number in numbers)
    values: list[str | float] = [file, event.action, *rounded, event.reason]
    return dict(zip(COLUMNS, values, strict=True))
