"""Telling a waiting user why the first run of a job is slow."""

import logging

from numba.core import event


class _Notice(event.Listener):
    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            self.said = True
            logging.getLogger("bioview").info("Compiling for this computer. Later runs skip this.")

    def on_end(self, _: event.Event) -> None:
        pass


def announce_compiling() -> None:
    """Loading a kernel from numba's cache raises no such event."""
    event.register("numba:compile", _Notice())
