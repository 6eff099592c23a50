"""The four ways out: OSC, LSL, JSON lines and CSV. Each `send` returns what it sent, in words."""

import json
import socket
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.formats.csv_text import csv_text
from bioview.live.event_rows import COLUMNS, event_row

LSL_STREAM = "bioview"
_VALUES_SHOWN = 6


def host_and_port(text: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{text.strip()}")
        if parts.hostname and parts.port and not (parts.path or parts.query or parts.username):
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise BioviewError(
        f"'{text}' is not an OSC address. Write HOST:PORT, such as 127.0.0.1:9000, "
        "with a port from 1 to 65535."
    )


def _utf8(text: str) -> str:
    """An action can be named after a folder whose name is not valid UTF-8. NUL ends a string."""
    return text.encode(errors="replace").decode().replace("\0", "?")


class OscSender:
    def __init__(self, target: str) -> None:
        from pythonosc.udp_client import SimpleUDPClient

        host, port = host_and_port(target)
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
            # Most receivers listen on IPv4 alone, though "localhost" often resolves to IPv6 first.
            family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
            # Given a name, the client would look it up again for every message.
            self._client = SimpleUDPClient(
                str(address[0]), port, allow_broadcast=True, family=family
            )
        except (OSError, UnicodeError) as error:
            raise BioviewError(
                f"OSC cannot reach '{host}': {error}. Check the name, or give its IP address."
            ) from error

    def send(self, address: str, values: Sequence[str | float]) -> str:
        self._client.send_message(address, [_utf8(v) if isinstance(v, str) else v for v in values])
        shown = (v if isinstance(v, str) else f"{v:.2f}" for v in values[:_VALUES_SHOWN])
        return " ".join((address, *shown)) + " …" * (len(values) > _VALUES_SHOWN)

    def close(self) -> None:
        self._client.close()


class LslSender:
    """A stream of text markers at no fixed rate, as LabRecorder and MNE expect."""

    def __init__(self) -> None:
        try:
            import pylsl
        except (ImportError, RuntimeError) as error:
            raise BioviewError(
                "LSL needs pylsl and its library, which could not be loaded. "
                "Install them with: pip install pylsl"
            ) from error
        # A lasting source id lets a recorder find the stream again after bioview restarts.
        source_id = f"{LSL_STREAM}@{socket.gethostname()}"
        info = pylsl.StreamInfo(LSL_STREAM, "Markers", 1, pylsl.IRREGULAR_RATE, "string", source_id)
        self._outlet = pylsl.StreamOutlet(info)

    @property
    def has_receiver(self) -> bool:
        return bool(self._outlet.have_consumers())

    def send(self, marker: str) -> str:
        self._outlet.push_sample([_utf8(marker)])
        return marker

    def close(self) -> None:
        """pylsl has no call for this: the stream ends with its object."""
        del self._outlet


class FileSender:
    """Each line is flushed, so that another program can follow the file as it grows."""

    def __init__(self, path: Path, line: Callable[[Event, str], str], header: str = "") -> None:
        self._line = line
        try:
            path.write_text(header, encoding="utf-8", newline="")
            self._file = path.open("a", encoding="utf-8", errors="backslashreplace", newline="")
        except OSError as error:
            raise BioviewError(
                f"{path} cannot be written: {error.strerror}. Choose another folder."
            ) from error

    def send(self, event: Event, file: str) -> str:
        line = self._line(event, file)
        self._file.write(line)
        self._file.flush()
        return line.rstrip()

    def close(self) -> None:
        self._file.close()


def json_lines_sender(path: Path) -> FileSender:
    return FileSender(path, lambda event, file: json.dumps(event_row(event, file)) + "\n")


def csv_sender(path: Path) -> FileSender:
    header = csv_text(COLUMNS, [])

    def line(event: Event, file: str) -> str:
        return csv_text(COLUMNS, [event_row(event, file).values()]).removeprefix(header)

    # Excel needs the byte order mark to show accents.
    return FileSender(path, line, f"\ufeff{header}")
