"""Print bioview's LSL markers as they come: python examples/lsl_receiver.py

Then run `bioview detect starter webcam --lsl`, or tick LSL in the window.
"""

from contextlib import suppress

import pylsl

with suppress(KeyboardInterrupt):
    while not (streams := pylsl.resolve_byprop("name", "bioview", timeout=1.0)):
        print("Looking for bioview…", flush=True)
    inlet = pylsl.StreamInlet(streams[0])
    while True:
        marker, time_s = inlet.pull_sample(timeout=1.0)
        if marker:
            print(f"{time_s:.3f} {marker[0]}", flush=True)
