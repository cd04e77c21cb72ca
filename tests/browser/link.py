"""A slow network between a browser and a test's own server, on loopback."""

import asyncio
import contextlib
import copy
import socket
import threading
import time

PACKET = 16_384


class Link:
    """`link.server` is the server as seen through it. All connections share its rate, as on one Wi-Fi."""

    def __init__(self, server):
        self.limit()
        #: Bytes that have gone to the browser, and the connections that it has opened to a kernel.
        self.received = self.sockets = 0
        self._free_at = {"up": 0, "down": 0}
        self._port = int(server.url.rpartition(":")[2])
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        starting = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._listener = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.server = copy.copy(server)
        self.server.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"

    def limit(self, megabits=float("inf"), round_trip=0.0):
        """Megabits a second each way, and seconds."""
        self._rate, self._delay = megabits * 1e6 / 8, round_trip / 2

    async def _serve(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port, limit=4 * PACKET)
        # What the link cannot carry yet waits at the server, as it would behind a real one.
        to_server.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16 * PACKET)
        with contextlib.suppress(asyncio.CancelledError), contextlib.closing(to_server), contextlib.closing(to_browser):
            await asyncio.gather(
                self._carry(from_browser, to_server, "up"), self._carry(from_server, to_browser, "down")
            )

    async def _carry(self, reader, writer, way):
        travelling = asyncio.Queue()

        async def deliver():
            while (packet := await travelling.get())[1]:
                await asyncio.sleep(packet[0] - time.monotonic())
                writer.write(packet[1])
                self.received += len(packet[1]) * (way == "down")
            writer.close()

        delivering = asyncio.ensure_future(deliver())
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(PACKET if self._delay else 2**20):
                self.sockets += data.startswith(b"GET /api/kernels/") and b"/channels" in data[:200]
                self._free_at[way] = max(self._free_at[way], time.monotonic()) + len(data) / self._rate
                travelling.put_nowait((self._free_at[way] + self._delay, data))
                await asyncio.sleep(self._free_at[way] - time.monotonic() - self._delay)
        travelling.put_nowait((0, b""))
        await delivering

    def __enter__(self):
        return self

    def __exit__(self, *error):
        async def stop():
            self._listener.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
