"""pykinect2's COM interfaces, repaired in memory. Every repair is in this file.

pykinect2 0.1.0 does not import on a current 64-bit Python. Its `PyKinectRuntime` also needs
`time.clock` and `numpy.object`, repeats frames and drops their times, so it is not used at all.
"""

import ctypes
import functools
import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from bioview.core.errors import BioviewError

BODY_COUNT = 6

_REINSTALL = "Run 'pip install --force-reinstall pykinect2==0.1.0 comtypes'."
_REPAIRS = {
    # The size that this structure has in a 32-bit program.
    "assert sizeof(tagSTATSTG) == 72, sizeof(tagSTATSTG)": "",
    # It demands the very comtypes that generated the file.
    "from comtypes import _check_version; _check_version('')": "",
    # Handles are as wide as pointers.
    "INT_PTR = c_int": "INT_PTR = c_ssize_t",
}


@dataclass(frozen=True)
class Bindings:
    """All that bioview takes from pykinect2 and comtypes."""

    default_sensor: Callable[[], Any]
    """Gives an IKinectSensor, whether or not one is plugged in."""
    body_slots: Callable[[], Any]
    """Gives an empty array of IBody pointers."""
    joint: Any
    camera_point: Any
    colour_point: Any
    error: type[Exception]
    """What a failed call raises."""


def why_unsupported() -> str:
    """One sentence on why this system can have no Kinect, or ""."""
    if sys.platform == "win32":
        return ""
    return "The Kinect's body tracking exists only for Windows, so use 'webcam' on this system."


@functools.cache
def load() -> Bindings:
    if reason := why_unsupported():
        raise BioviewError(reason)
    module = _repaired_module()
    return Bindings(
        functools.partial(_default_sensor, module),
        ctypes.POINTER(module.IBody) * BODY_COUNT,
        module._Joint,
        module._CameraSpacePoint,
        module._ColorSpacePoint,
        module.COMError,
    )


def repaired(source: str) -> str:
    """The text of PyKinectV2.py, mended. Mending a copy that the user has patched does no harm."""
    return "\n".join(_REPAIRS.get(line.strip(), line) for line in source.splitlines())


def _repaired_module() -> ModuleType:
    package = importlib.util.find_spec("pykinect2")
    if package is None or package.origin is None:
        raise BioviewError(f"The Kinect needs pykinect2, which is not installed. {_REINSTALL}")
    path = Path(package.origin).with_name("PyKinectV2.py")
    module = ModuleType("PyKinectV2")
    code = compile(repaired(path.read_text(encoding="latin-1")), path, "exec")
    try:
        exec(code, vars(module))
    except (ImportError, AssertionError) as error:
        raise BioviewError(f"pykinect2 could not be loaded: {error}. {_REINSTALL}") from error
    except OSError as error:
        raise BioviewError(
            "The Kinect's driver, Kinect20.dll, could not be loaded. Install Microsoft's "
            "'Kinect for Windows Runtime 2.0', or use 'webcam'."
        ) from error
    return module


def _default_sensor(module: ModuleType) -> Any:
    sensor = ctypes.POINTER(module.IKinectSensor)()
    module.DefaultKinectSensor._GetDefaultKinectSensorProto(ctypes.byref(sensor))
    return sensor
