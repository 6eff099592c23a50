"""Print bioview's events as they come: python examples/osc_receiver.py [PORT]

Then run `bioview detect starter webcam --osc 127.0.0.1:9000`, or tick OSC in the window.
"""

import sys
from contextlib import suppress

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer


def began(address: str, action: str, confidence: float) -> None:
    print(f"{action} began ({confidence:.0%})", flush=True)


def ended(address: str, action: str, confidence: float, duration_s: float) -> None:
    print(f"{action} ended after {duration_s:.1f} s", flush=True)


dispatcher = Dispatcher()
dispatcher.map("/bioview/event", began)
dispatcher.map("/bioview/end", ended)
port = int(sys.argv[1]) if len(sys.argv) > 1 else 9000
with BlockingOSCUDPServer(("127.0.0.1", port), dispatcher) as server, suppress(KeyboardInterrupt):
    print(f"Listening on port {server.server_address[1]}", flush=True)
    server.serve_forever()
