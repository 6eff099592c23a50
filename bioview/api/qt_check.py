"""Whether a window can open, found out without importing Qt.

When a library or the display is missing, Qt aborts the process and blames xcb-cursor0 either way.
"""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_NO_DISPLAY = (
    "Start bioview from a desktop, or connect with 'ssh -X'. For a window that nobody sees, set "
    "QT_QPA_PLATFORM=offscreen, or run it under 'xvfb-run'."
)
_ODD_DEBIAN_NAMES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
}


def window_problem() -> tuple[str, str] | None:
    """What would keep the window from opening, and its fix."""
    package = find_spec("PyQt6")
    if package is None or package.origin is None:
        return "PyQt6 is not installed.", "Run 'pip install PyQt6'."
    if sys.platform != "linux":
        return None
    qt = Path(package.origin).with_name("Qt6")
    problems = [_platform_problem(qt, platform) for platform in _platforms()]
    return problems[-1] if all(problems) else None


def missing_libraries(files: list[Path]) -> list[str]:
    """The shared libraries that these files need and this system lacks."""
    present = [str(file) for file in files if file.exists()]
    if not present or not (ldd := shutil.which("ldd")):
        return []
    environment = {**os.environ, "LC_ALL": "C"}
    report = subprocess.run([ldd, *present], capture_output=True, errors="replace", env=environment)
    return sorted(set(re.findall(r"(\S+) => not found", report.stdout)))


def install_command(libraries: list[str]) -> str:
    """For this system's package manager, and Debian's if it is none of the others."""
    if not shutil.which("apt-get"):
        for manager in ("dnf", "zypper"):
            if shutil.which(manager):
                provided = " ".join(f'"{library}()(64bit)"' for library in libraries)
                return f"sudo {manager} install {provided}"
        if shutil.which("pacman"):
            return "sudo pacman -S --needed qt6-base"
    return "sudo apt-get install " + " ".join(sorted(set(map(debian_package, libraries))))


def debian_package(library: str) -> str:
    """By Debian's policy: libEGL.so.1 is in libegl1, and libX11.so.6 in libx11-6."""
    name, _, version = library.lower().partition(".so.")
    return _ODD_DEBIAN_NAMES.get(library, f"{name}{'-' * name[-1].isdigit()}{version}")


def _platforms() -> list[str]:
    """The platform plugins that Qt will try."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [platform.partition(":")[0] for platform in chosen.split(";")]
    return ["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"]


def _platform_problem(qt: Path, platform: str) -> tuple[str, str] | None:
    plugins = (qt / "plugins" / "platforms").glob(f"libq{platform}*.so")
    if missing := missing_libraries([qt / "lib" / "libQt6Widgets.so.6", *plugins]):
        return f"Qt needs {', '.join(missing)}.", f"Run: {install_command(missing)}"
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display.", _NO_DISPLAY
    if platform == "xcb" and not _display_answers():
        return f"The display {os.environ['DISPLAY']} does not answer.", _NO_DISPLAY
    return None


def _display_answers() -> bool:
    # The connection is left open: an X server that loses its last client resets, and may then
    # turn Qt away.
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
