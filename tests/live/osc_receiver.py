"""python-osc's own server on a free loopback port."""

import select

from pythonosc.dispatcher import Dispatcher
from pythonosc.osc_server import BlockingOSCUDPServer


class OscReceiver(BlockingOSCUDPServer):
    timeout = 60

    def __init__(self):
        self._got = []
        dispatcher = Dispatcher()
        dispatcher.set_default_handler(lambda *message: self._got.append(message))
        super().__init__(("127.0.0.1", 0), dispatcher)
        self.target = f"127.0.0.1:{self.server_address[1]}"

    def next(self):
        """The address and values of the next message."""
        self.handle_request()
        return self._got.pop()

    def is_drained(self):
        return not select.select([self.socket], [], [], 0)[0]
