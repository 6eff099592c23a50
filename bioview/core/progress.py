"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Takes the stage's name, the steps done and the steps in all. It may raise `Cancelled`."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller that is not watching."""


def tracked(items: Collection[T], stage: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
    progress(stage, len(items), len(items))
