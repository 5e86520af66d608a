"""A loopback site that costs little itself, since it shares the machine with what is timed."""

import asyncio
import contextlib
import subprocess
import sys
import zlib
from pathlib import Path

from benchmarks import pages

VARIETY = 64  # distinct pages of each kind; every listing still has links of its own


@contextlib.contextmanager
def serving(delay=0.0):
    command = [sys.executable, "-m", "benchmarks.server", str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parent.parent) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


async def serve(delay):
    listings = [pages.site_page(pages.cards(25, page)).encode().split(b"/item/%d-" % page) for page in range(VARIETY)]
    details = [pages.site_page(pages.detail(number)).encode() for number in range(VARIETY)]

    asked_at = []

    def body_at(path):
        if path == b"/seconds":  # from the first request until the last reply
            return b"%f" % (asked_at[-1] + delay - asked_at[0])
        asked_at[1:] = [loop.time()]  # the first time and the latest
        if path.startswith(b"/list/"):
            return (b"/item/%s-" % path[6:]).join(listings[int(path[6:]) % VARIETY])
        return details[zlib.crc32(path) % VARIETY] if path.startswith(b"/item/") else b"User-agent: *\nAllow: /\n"

    class Site(asyncio.Protocol):
        def connection_made(self, transport):
            self.transport, self.received = transport, b""

        def data_received(self, data):
            self.received += data
            if self.received.endswith(b"\r\n\r\n"):
                body, self.received = body_at(self.received.split(b" ", 2)[1]), b""
                head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
                reply = head % len(body) + body
                loop.call_later(delay, self.transport.write, reply) if delay else self.transport.write(reply)

    loop = asyncio.get_running_loop()
    server = await loop.create_server(Site, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(float(sys.argv[1])))
