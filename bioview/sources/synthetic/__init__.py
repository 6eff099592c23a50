"""A synthetic performer: the demo's star, the starter model's teacher and the tests' subject."""

from bioview.sources.synthetic.performances import (
    ACTIONS,
    INVENTED,
    clip,
    clips,
    stream,
    streams,
)
from bioview.sources.synthetic.performers import Performer, performer

__all__ = ["ACTIONS", "INVENTED", "Performer", "clip", "clips", "performer", "stream", "streams"]
