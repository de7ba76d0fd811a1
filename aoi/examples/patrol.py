"""patrol.c in Python, through ctypes. Usage: python3 patrol.py path/to/libaoi.so

A call through ctypes costs far more than a move does, so change many entities with each call.
"""

import sys
from ctypes import (
    CDLL, POINTER, Structure, byref, c_char_p, c_float, c_int, c_size_t, c_uint8, c_uint32, c_uint64,
    c_void_p,
)


class Vec(Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class View(Structure):
    _fields_ = [("shape", c_uint32), ("level_count", c_uint32), ("radii", c_float * 3),
                ("half_extents", Vec * 3), ("margin", c_float)]


class Event(Structure):
    _fields_ = [("watcher", c_uint64), ("target", c_uint64),
                ("watcher_user", c_uint64), ("target_user", c_uint64),
                ("old_level", c_uint8), ("new_level", c_uint8)]


def load(path: str) -> CDLL:
    aoi = CDLL(path)
    words, sizes = POINTER(c_uint64), POINTER(c_size_t)
    aoi.aoi_create.argtypes = [c_void_p, POINTER(c_void_p)]
    aoi.aoi_destroy.argtypes = [c_void_p]
    aoi.aoi_destroy.restype = None
    aoi.aoi_add_many.argtypes = [c_void_p, POINTER(Vec), POINTER(View), words, c_size_t, words, sizes]
    aoi.aoi_move_many.argtypes = [c_void_p, words, POINTER(Vec), c_size_t, sizes]
    aoi.aoi_update.argtypes = [c_void_p]
    aoi.aoi_events.argtypes = [c_void_p, sizes]
    aoi.aoi_events.restype = POINTER(Event)
    aoi.aoi_status_text.argtypes = [c_int]
    aoi.aoi_status_text.restype = c_char_p
    return aoi


def main() -> None:
    aoi = load(sys.argv[1])

    def check(status: int) -> None:
        if status != 0:
            sys.exit(f"aoi: {aoi.aoi_status_text(status).decode()}")

    world = c_void_p()
    check(aoi.aoi_create(None, byref(world)))

    # An array of one here; a game would pass all its guards, and then all its chests.
    names = ["guard", "chest"]
    view = View(level_count=1, radii=(30,), margin=5)
    guards, chests = (c_uint64 * 1)(), (c_uint64 * 1)()
    positions = (Vec * 1)(Vec(0, 0))
    check(aoi.aoi_add_many(world, positions, view, (c_uint64 * 1)(0), 1, guards, None))
    check(aoi.aoi_add_many(world, (Vec * 1)(Vec(50, 0)), None, (c_uint64 * 1)(1), 1, chests, None))

    count = c_size_t()
    for x in range(101):
        positions[0].x = x
        check(aoi.aoi_move_many(world, guards, positions, len(guards), None))
        check(aoi.aoi_update(world))
        events = aoi.aoi_events(world, byref(count))
        for event in events[:count.value]:
            verb = "sees" if event.new_level else "loses"
            print(f"at {x} m the {names[event.watcher_user]} {verb} the {names[event.target_user]}")
    aoi.aoi_destroy(world)


if __name__ == "__main__":
    main()
