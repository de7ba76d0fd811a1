"""Tests aoi_service through its Python client. Usage: service_test.py BIN_FOLDER [--hop JSON_FILE]

With --hop it measures what going through the service costs, in place of testing.
"""

import csv
import io
import json
import math
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from aoi_service_pb2 import Change, Options, Query, Reply, Request, Vec, View
from client import Client

PROGRAMS = Path(sys.argv[1])
Positions = dict[int, tuple[float, float]]


class Service:
    def __init__(self, *options: str) -> None:
        command = [str(PROGRAMS / "aoi_service"), "--listen", "127.0.0.1:0", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.port = int(self.process.stdout.readline().rsplit(":", 1)[1])

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


def placing(kind: int, positions: Positions, view: View | None = None) -> Change:
    coordinates = [value for position in positions.values() for value in position]
    return Change(kind=kind, ids=positions, coordinates=coordinates, view=view)


def random_log() -> list[Positions]:
    """Entities walk, jump, leave and come back. Quarters are exact in any kind of float."""
    rng = random.Random(1)
    ticks: list[Positions] = [{}]
    for _ in range(40):
        tick: Positions = {}
        for entity in range(1, 151):
            if entity in ticks[-1] and rng.random() < 0.95:
                x, y = ticks[-1][entity]
                tick[entity] = (x + rng.randint(-6, 6) / 4, y + rng.randint(-6, 6) / 4)
            elif rng.random() < 0.5:
                tick[entity] = (rng.randint(0, 150), rng.randint(0, 150))
        ticks.append(tick)
    return ticks[1:]


def events_from_library(log: list[Positions]) -> list[tuple[int, int, str, int]]:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        rows = [(tick, entity, *at) for tick, all_at in enumerate(log) for entity, at in all_at.items()]
        csv.writer(file).writerows([("tick", "id", "x", "y"), *rows])
        file.flush()
        command = [str(PROGRAMS / "aoi_bench"), "trace", file.name, "--radius", "20", "--margin", "2",
                   "--events"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [(int(row["tick"]), int(row["watcher"]), row["event"], int(row["target"]))
            for row in csv.DictReader(io.StringIO(output))]


class ServiceTest(unittest.TestCase):
    def start(self, *options: str) -> None:
        self.service = Service(*options)
        self.addCleanup(self.service.stop)

    def connect(self) -> Client:
        client = Client("127.0.0.1", self.service.port)
        client.socket.settimeout(120)
        self.addCleanup(client.close)
        return client

    def with_a_watcher(self) -> Client:
        client = self.connect()
        watcher = placing(Change.ADD, {1: (0, 0)}, View(radii=[10, 20]))
        self.assertEqual(client.call(Request(changes=[watcher])).error, "")
        return client

    def assert_still_served(self, client: Client) -> None:
        reply = client.call(Request(changes=[placing(Change.ADD, {99: (15, 0)})], update=True))
        self.assertIn((1, 99, 2), zip(reply.events.watchers, reply.events.targets, reply.events.new_levels))

    def test_a_log_gives_the_events_of_the_library(self) -> None:
        self.start()
        client, log, events = self.connect(), random_log(), []
        for tick, now in enumerate(log):
            before = log[tick - 1] if tick else {}
            changes = [
                Change(kind=Change.REMOVE, ids=before.keys() - now.keys()),
                placing(Change.MOVE, {key: at for key, at in now.items() if key in before}),
                placing(Change.ADD, {key: at for key, at in now.items() if key not in before},
                        View(radii=[20], margin=2)),
            ]
            reply = client.call(Request(changes=changes, update=True))
            self.assertEqual((reply.error, reply.changes_made), ("", len(before.keys() | now.keys())))
            got = reply.events
            events += [(tick, watcher, "enter" if level else "leave", target)
                       for watcher, target, level in zip(got.watchers, got.targets, got.new_levels)]
        self.assertGreater(len(events), 5000)
        self.assertEqual(sorted(events), sorted(events_from_library(log)))

    def test_each_query_is_answered_in_three_dimensions(self) -> None:
        self.start()
        box = View(half_extents=[Vec(x=6, y=6, z=1)])
        changes = [
            Change(kind=Change.ADD, ids=[1, 2, 3, 4], coordinates=[0, 0, 0, 5, 0, 0, 0, 5, 0, 0, 0, 5]),
            Change(kind=Change.SET_VIEW, ids=[1], view=box),
            Change(kind=Change.SET_MASK, ids=[3], categories=2),
        ]
        cases = [
            (Query(kind=Query.CIRCLE, radius=5), [1, 2, 3, 4]),
            (Query(kind=Query.CIRCLE, radius=5, categories=2), [3]),
            (Query(kind=Query.SECTOR, direction=Vec(z=1), radius=9, half_angle_rad=1), [1, 4]),
            (Query(kind=Query.BOX, origin=Vec(x=5), half_extents=Vec(x=1, y=1, z=1)), [2]),
            (Query(kind=Query.SEGMENT, origin=Vec(x=5), end=Vec(y=5), width=1), [2, 3]),
            (Query(kind=Query.INTERESTS, id=1), [2, 3]),
            (Query(kind=Query.OBSERVERS, id=2), [1]),
        ]
        reply = self.connect().call(Request(options=Options(dimensions=3, index="octree"), changes=changes,
                                            update=True, queries=[query for query, _ in cases]))
        self.assertEqual([sorted(answer.ids) for answer in reply.answers], [ids for _, ids in cases])
        self.assertEqual(list(reply.answers[-1].levels), [1])

    def test_a_refusal_names_its_cause_and_keeps_the_world(self) -> None:
        self.start()
        client = self.with_a_watcher()
        cases = [
            (Request(changes=[placing(Change.MOVE, {1: (0, 0), 7: (0, 0)})]), "changes[0]: id 7: no entity"),
            (Request(changes=[placing(Change.ADD, {1: (0, 0)})]), "already has that id"),
            (Request(changes=[placing(Change.MOVE, {1: (math.nan, 0)})]), "not finite"),
            (Request(changes=[Change(kind=Change.MOVE, ids=[1], coordinates=[1])]), "needs 2 coordinates"),
            (Request(changes=[Change(kind=Change.SET_VIEW, ids=[1], view=View())]), "1 to 3 radii"),
            (Request(changes=[Change(ids=[1])]), "no change of kind 0"),
            (Request(queries=[Query()]), "queries[0]: there is no query of kind 0"),
            (Request(options=Options(dimensions=3)), "only the first request"),
        ]
        for request, cause in cases:
            self.assertIn(cause, client.call(request).error)
        self.assert_still_served(client)

    def test_malformed_input_ends_only_that_connection(self) -> None:
        self.start()
        bystander = self.with_a_watcher()
        for data, cause in [(b"\x03\x12\x09\x00", "malformed"), (b"\xff\xff\xff\xff\x0f", "larger than")]:
            client = self.connect()
            client.socket.sendall(data)
            self.assertIn(cause, Reply.FromString(client.receive()).error)
            self.assertRaises(ConnectionError, client.receive)
        self.connect().socket.sendall(b"\x40half a request")
        self.assert_still_served(bystander)

    def test_requests_sent_ahead_are_all_answered_in_order(self) -> None:
        self.start()
        client = self.connect()
        for count in range(1, 50):
            positions: Positions = {count * 100 + i: (0, 0) for i in range(count)}
            client.send(Request(changes=[placing(Change.ADD, positions)]).SerializeToString())
        client.socket.shutdown(socket.SHUT_WR)
        made = [Reply.FromString(client.receive()).changes_made for _ in range(1, 50)]
        self.assertEqual(made, list(range(1, 50)))
        self.assertRaises(ConnectionError, client.receive)

    def test_limits_fall_on_the_client_that_passes_them(self) -> None:
        self.start("--world-mib", "1", "--max-connections", "2")
        bystander, greedy = self.with_a_watcher(), self.connect()
        crowd = placing(Change.ADD, dict.fromkeys(range(500), (0, 0)), View(radii=[1]))
        self.assertIn("update: the world would pass its limit of 1 MiB",
                      greedy.call(Request(changes=[crowd], update=True)).error)
        leave = Change(kind=Change.REMOVE, ids=range(2, 500))
        self.assertEqual(len(greedy.call(Request(changes=[leave], update=True)).events.watchers), 2)
        self.assertIn("--max-connections", Reply.FromString(self.connect().receive()).error)
        self.assert_still_served(bystander)

    def test_the_example_runs(self) -> None:
        self.start()
        command = [sys.executable, "-m", "client", "127.0.0.1", str(self.service.port)]
        self.assertEqual(subprocess.check_output(command, text=True), "1 sees 2\nthe beam hits [2, 3]\n")


def round_trip_ms(client: Client, request: Request) -> float:
    """Leaves out Python's own packing and unpacking."""
    body = request.SerializeToString()
    start = time.perf_counter()
    client.send(body)
    reply = client.receive()
    elapsed_ms = (time.perf_counter() - start) * 1000
    assert not Reply.FromString(reply).error
    return elapsed_ms


def measure_hop(json_path: str) -> None:
    """A world like aoi_bench's `tick`, beside that workload in the library itself."""
    service, rng = Service(), random.Random(1)
    client = Client("127.0.0.1", service.port)
    walkers = [(rng.uniform(0, 2000), rng.uniform(0, 2000), rng.uniform(0, math.tau)) for _ in range(10000)]
    times_ms = []
    for tick in range(120):
        positions = {entity: (x + tick / 2 * math.cos(angle), y + tick / 2 * math.sin(angle))
                     for entity, (x, y, angle) in enumerate(walkers)}
        change = placing(Change.MOVE, positions) if tick else placing(Change.ADD, positions, View(radii=[80]))
        times_ms.append(round_trip_ms(client, Request(changes=[change], update=True)))
    figures = {"tick_ms": statistics.median(times_ms[20:]),
               "empty_ms": statistics.median(round_trip_ms(client, Request()) for _ in range(1000))}
    service.stop()
    command = [str(PROGRAMS / "aoi_bench"), "run", "--workload", "tick", "--index", "grid", "--json", "-"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    figures["library_tick_ms"] = json.loads(output)["results"][0]["ms"]
    print("a tick of 10,000 moves: {tick_ms:.2f} ms through the service, {library_tick_ms:.2f} ms in "
          "the library\nan empty request: {empty_ms:.3f} ms".format(**figures))
    Path(json_path).write_text(json.dumps(figures))


if __name__ == "__main__":
    if sys.argv[2:3] == ["--hop"]:
        measure_hop(sys.argv[3])
    else:
        unittest.main(argv=sys.argv[:1])
