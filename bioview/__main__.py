"""``python -m bioview`` is the ``bioview`` command."""

from bioview.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
