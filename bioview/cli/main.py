"""The `bioview` command: run one job, and turn each way of failing into one message."""

import _thread
import atexit
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from traceback import walk_stack
from types import FrameType

from bioview.cli.parser import parse
from bioview.core.errors import BioviewError

FAILED = 1
INTERRUPTED = 130
PIPE_CLOSED = 141

_RETRY_S = 0.01


def main() -> int:
    """The program's entry point. It changes process-wide settings, which `run` leaves alone."""
    # A service manager's stop must close a recording as Ctrl-C does.
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = FAILED
    atexit.register(lambda: _skip_teardown_under_threads(status))
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    _abandon_unwritten_results()
    gc.freeze()  # Collecting all that numba imported would add a tenth to a short command.
    return status


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line, and return its exit status."""
    request = parse(arguments)
    from bioview.cli import commands
    from bioview.cli.terminal import Terminal

    with Terminal() as terminal:
        try:
            if terminal.is_watched:
                from bioview.cli.compiling import announce_compiling

                announce_compiling()
            commands.BY_NAME[request.command](request, terminal)
        except BrokenPipeError:
            return PIPE_CLOSED
        except BioviewError as error:
            terminal.fail(str(error))
        except OSError as error:
            name, cause = error.filename or "The output", error.strerror or error
            terminal.fail(f"{name} cannot be used: {cause}. Check the name, rights and free space.")
        except MemoryError:
            terminal.fail("There is not enough memory. Close other programs, or use less data.")
        return FAILED if terminal.failed else 0


def _interrupt(number: int, frame: FrameType | None) -> None:
    """LLVM's callbacks would print the exception and carry on, so it waits until they are over."""
    modules = (caller.f_globals.get("__name__", "") for caller, _ in walk_stack(frame))
    if not any(module.startswith("llvmlite.binding.") for module in modules):
        raise KeyboardInterrupt
    threading.Timer(_RETRY_S, _thread.interrupt_main, [number]).start()


def _skip_teardown_under_threads(status: int) -> None:
    """LLVM aborts the process if it is torn down while an abandoned thread is still compiling."""
    if any(thread.name.startswith("bioview-") for thread in threading.enumerate()):
        os._exit(status)


def _abandon_unwritten_results() -> None:
    """Python would try them again as it exits, and print a traceback."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
