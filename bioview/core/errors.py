"""The errors that users are meant to read."""


class BioviewError(Exception):
    """Bad input or a missing device. The message gives the file, the cause and the next step."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
