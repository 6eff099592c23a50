"""Recognise human actions live, and show why."""

__version__ = "0.1.0"
