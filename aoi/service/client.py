"""A client of aoi_service. Run as a program, it plays a small example.

First:  protoc --python_out=. aoi_service.proto
Then:   python3 client.py 127.0.0.1 7600
"""

import socket
import sys

from aoi_service_pb2 import Change, Query, Reply, Request, Vec, View


class Client:
    """One connection, and so one world."""

    def __init__(self, host: str, port: int) -> None:
        self.socket = socket.create_connection((host, port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")

    def close(self) -> None:
        self.input.close()
        self.socket.close()

    def send(self, body: bytes) -> None:
        prefix, length = bytearray(), len(body)
        while length >= 0x80:
            prefix.append(length & 0x7F | 0x80)
            length >>= 7
        prefix.append(length)
        self.socket.sendall(prefix + body)

    def receive(self) -> bytes:
        length, shift, byte = 0, 0, 0x80
        while byte & 0x80:
            byte = self._read(1)[0]
            length |= (byte & 0x7F) << shift
            shift += 7
        return self._read(length)

    def call(self, request: Request) -> Reply:
        self.send(request.SerializeToString())
        return Reply.FromString(self.receive())

    def _read(self, count: int) -> bytes:
        data = self.input.read(count)
        if len(data) < count:
            raise ConnectionError("aoi_service closed the connection")
        return data


def main() -> None:
    client = Client(sys.argv[1], int(sys.argv[2]))
    guard = Change(kind=Change.ADD, ids=[1], coordinates=[0, 0], view=View(radii=[30], margin=5))
    chests = Change(kind=Change.ADD, ids=[2, 3], coordinates=[20, 0, 50, 0])
    beam = Query(kind=Query.SEGMENT, origin=Vec(x=10), end=Vec(x=60), width=2)
    reply = client.call(Request(changes=[guard, chests], update=True, queries=[beam]))
    if reply.error:
        sys.exit(reply.error)
    events = reply.events
    for watcher, target, level in zip(events.watchers, events.targets, events.new_levels):
        print(watcher, "sees" if level else "loses", target)
    print("the beam hits", sorted(reply.answers[0].ids))


if __name__ == "__main__":
    main()
