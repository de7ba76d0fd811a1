/* Makes an AOI out of a spatial tree, the way that a careful user of one would: buffers are
 * reused, small sets need no allocation, sets are compared by stamping rather than sorting,
 * neighbours are queried one after another, and when few entities changed, only those are.
 *
 * A Tree<Dimensions> has:
 *   Tree(cloud, arena)
 *   will_change(id), did_change(id)  around each add, move and remove
 *   settle(singly)                   before searches; `singly` if updates follow each change
 *   search(centre, reach, visit)     calls visit(id, squared distance) for at least those in reach
 */
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <malloc.h>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "contender.h"

namespace peers
{

template <int Dimensions> using Point = std::array<float, Dimensions>;

template <int Dimensions> struct Cloud {
    std::vector<Point<Dimensions>> points; /* by id */
    std::vector<uint8_t> present;
};

/* How far to search: a tree uses whichever bound suits it. */
template <int Dimensions> struct Reach {
    Point<Dimensions> half_extents;
    float squared_radius;
};

template <size_t Dimensions>
float squared_distance(const std::array<float, Dimensions> &a,
                       const std::array<float, Dimensions> &b)
{
    float sum = (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
    if constexpr (Dimensions == 3)
        sum += (a[2] - b[2]) * (a[2] - b[2]);
    return sum;
}

inline bool unlikely(bool condition)
{
    return __builtin_expect(condition, false);
}

struct World {
    virtual ~World() = default;
    virtual tally play(const step &step) = 0;
};

template <template <int> class Tree, int Dimensions> class Driver final : public World
{
  public:
    explicit Driver(const arena &arena)
        : mutual(arena.mutual),
          few_changes(arena.few_changes), cloud{std::vector<Point<Dimensions>>(arena.id_count),
                                                std::vector<uint8_t>(arena.id_count)},
          tree(cloud, arena), views(arena.id_count), interests(arena.id_count),
          observers(mutual ? 0 : arena.id_count), stamps(arena.id_count)
    {
    }

    tally play(const step &step) override
    {
        seen = {};
        if (step.kind == STEP_BATCH)
            update(step.changes, step.count, false);
        for (size_t i = 0; step.kind == STEP_SINGLES && i < step.count; i++)
            update(&step.changes[i], 1, true);
        if (step.kind == STEP_QUERIES)
            query(step);
        for (size_t i = 0; step.kind == STEP_LISTS && i < step.count; i++)
            list_interests();
        return seen;
    }

  private:
    /* A set's entry is an id with a level in its low bits. */
    static constexpr uint32_t LEVEL_BITS = 2, LEVEL_MASK = 3;

    /* A tree's own rounding must not lose a point on the very edge. */
    static constexpr float SLACK = 1.0001F;

    using Set = boost::container::small_vector<uint32_t, 6>;

    static Point<Dimensions> to_point(aoi_vec vec)
    {
        if constexpr (Dimensions == 3)
            return {vec.x, vec.y, vec.z};
        else
            return {vec.x, vec.y};
    }

    static Reach<Dimensions> circle_reach(float radius)
    {
        radius *= SLACK;
        return {to_point({radius, radius, radius}), radius * radius};
    }

    static Reach<Dimensions> box_reach(aoi_vec half)
    {
        Point<Dimensions> corner = to_point({half.x * SLACK, half.y * SLACK, half.z * SLACK});
        return {corner, squared_distance(corner, {})};
    }

    void apply(const change &change)
    {
        if (change.kind == CHANGE_ADD || change.kind == CHANGE_VIEW)
            views[change.id] = change.view;
        if (change.kind == CHANGE_VIEW)
            return;
        tree.will_change(change.id);
        cloud.points[change.id] = to_point(change.position);
        cloud.present[change.id] = change.kind != CHANGE_REMOVE;
        tree.did_change(change.id);
    }

    void update(const change *changes, size_t count, bool singly)
    {
        for (size_t i = 0; i < count; i++)
            apply(changes[i]);
        tree.settle(singly);
        if (mutual && few_changes) {
            for (size_t i = 0; i < count; i++)
                rescan(changes[i].id);
        } else {
            rescan_everyone();
        }
    }

    /* In the tree's order, each search follows much the same path as the one before. No workload
     * removes anybody in such an update. */
    void rescan_everyone()
    {
        watchers.clear();
        tree.search({}, circle_reach(INFINITY), [&](uint32_t id, float) {
            if (views[id])
                watchers.push_back(id);
        });
        for (size_t i = 0; i < watchers.size(); i++) {
            if (i + 2 < watchers.size()) {
                __builtin_prefetch(&interests[watchers[i + 2]]);
                __builtin_prefetch(&views[watchers[i + 2]]);
                __builtin_prefetch(views[watchers[i + 1]]);
                __builtin_prefetch(interests[watchers[i + 1]].data());
            }
            rescan(watchers[i]);
        }
    }

    /* The workloads' boxes have one level and no margin. */
    void rescan(uint32_t watcher)
    {
        const aoi_view &view = *views[watcher];
        if (view.shape == AOI_BOX) {
            const Point<Dimensions> *points = cloud.points.data(), centre = points[watcher],
                                    half = to_point(view.half_extents[0]);
            diff(watcher, box_reach(view.half_extents[0]), [=](uint32_t target, float, uint32_t) {
                bool inside = true;
                for (size_t axis = 0; axis < half.size(); axis++)
                    inside &= std::fabs(points[target][axis] - centre[axis]) <= half[axis];
                return uint32_t{inside};
            });
        } else if (view.level_count == 1 && view.margin == 0) {
            float limit = view.radii[0] * view.radii[0];
            diff(watcher, circle_reach(view.radii[0]),
                 [=](uint32_t, float squared, uint32_t) { return uint32_t{squared <= limit}; });
        } else {
            rescan_levels(watcher, view);
        }
    }

    /* Looks a level up from how many rings hold the target, which takes no branch. */
    void rescan_levels(uint32_t watcher, const aoi_view &view)
    {
        float limits[AOI_MAX_LEVELS + 1][AOI_MAX_LEVELS]; /* by the old level */
        uint32_t levels[AOI_MAX_LEVELS + 1] = {};
        for (uint32_t ring = 0; ring < AOI_MAX_LEVELS; ring++) {
            bool used = ring < view.level_count;
            levels[ring + 1] = used ? view.level_count - ring : 0;
            for (uint32_t old = 0; old <= AOI_MAX_LEVELS; old++) {
                float radius = view.radii[ring] + (old != 0 && old <= ring + 1 ? view.margin : 0);
                limits[old][ring] = used ? radius * radius : -1;
            }
        }
        diff(watcher, circle_reach(view.radii[view.level_count - 1]),
             [&](uint32_t, float squared, uint32_t old) {
                 const float *limit = limits[old];
                 return levels[(squared <= limit[0]) + (squared <= limit[1]) +
                               (squared <= limit[2])];
             });
    }

    /* Those in the set are judged where they stand and stamped, so the search need only look for
     * the unstamped. A set is written only where it changes. */
    template <class Classify>
    void diff(uint32_t watcher, const Reach<Dimensions> &reach, Classify classify)
    {
        const uint32_t stamp = stamps[watcher] = ++last_stamp;
        if (!cloud.present[watcher])
            return review_set(watcher, [](uint32_t, float, uint32_t) { return uint32_t{0}; });

        review_set(watcher, classify);
        for (uint32_t entry : interests[watcher])
            stamps[entry >> LEVEL_BITS] = stamp;
        tree.search(cloud.points[watcher], reach,
                    [=, stamped = stamps.data(), limit = reach.squared_radius](uint32_t target,
                                                                               float squared) {
                        if (unlikely((stamped[target] != stamp) & (squared <= limit)))
                            admit(watcher, target, classify(target, squared, 0));
                    });
    }

    template <class Classify> void review_set(uint32_t watcher, Classify classify)
    {
        Set &set = interests[watcher];
        const Point<Dimensions> *points = cloud.points.data(), centre = points[watcher];
        uint32_t *const first = set.data();
        for (uint32_t *next = first + set.size(); next > first;) {
            uint32_t &entry = *--next, target = entry >> LEVEL_BITS, old = entry & LEVEL_MASK;
            uint32_t level = classify(target, squared_distance(centre, points[target]), old);
            if (unlikely(level != old)) {
                report(watcher, target, old, level);
                entry = level != 0 ? target << LEVEL_BITS | level : set.back();
                if (level == 0)
                    set.pop_back();
            }
        }
    }

    void admit(uint32_t watcher, uint32_t target, uint32_t level)
    {
        if (level == 0)
            return;
        interests[watcher].push_back(target << LEVEL_BITS | level);
        report(watcher, target, 0, level);
    }

    /* Also keeps the other side current: the target's observers or, where the target won't be
     * rescanned, its interests. */
    __attribute__((noinline)) void report(uint32_t watcher, uint32_t target, uint32_t old,
                                          uint32_t level)
    {
        if (cloud.present[watcher])
            tally_pair(&seen, watcher, target, old, level);
        if (mutual && !few_changes)
            return;
        if (mutual)
            tally_pair(&seen, target, watcher, old, level);

        Set &set = mutual ? interests[target] : observers[target];
        if (old != 0) {
            *std::find(set.begin(), set.end(), watcher << LEVEL_BITS | old) = set.back();
            set.pop_back();
        }
        if (level != 0)
            set.push_back(watcher << LEVEL_BITS | level);
    }

    void query(const step &step)
    {
        const Reach<Dimensions> reach = circle_reach(step.query_radius);
        const float limit = step.query_radius * step.query_radius;
        for (size_t i = 0; i < step.count; i++) {
            tree.search(to_point(step.centres[i]), reach, [=](uint32_t id, float squared) {
                if (squared <= limit)
                    tally_pair(&seen, i, id, 0, 0);
            });
        }
    }

    void list_interests()
    {
        for (uint32_t id = 0; id < interests.size(); id++)
            for (uint32_t entry : interests[id])
                tally_pair(&seen, id, entry >> LEVEL_BITS, 0, entry & LEVEL_MASK);
    }

    const bool mutual, few_changes;
    Cloud<Dimensions> cloud;
    Tree<Dimensions> tree;
    std::vector<const aoi_view *> views;
    std::vector<Set> interests, observers;
    std::vector<uint32_t> stamps, watchers;
    uint32_t last_stamp = 0;
    tally seen = {};
};

/* Neither peer takes an allocator throughout, so malloc's own count stands in. */
inline size_t heap_bytes()
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

template <template <int> class Tree> constexpr contender_calls calls_for()
{
    return {
        [](const contender *, const arena *arena) -> void * {
            if (arena->dimensions == 3)
                return static_cast<World *>(new Driver<Tree, 3>(*arena));
            return static_cast<World *>(new Driver<Tree, 2>(*arena));
        },
        [](void *world, const step *step) { return static_cast<World *>(world)->play(*step); },
        [](void *world) {
            size_t before = heap_bytes();
            delete static_cast<World *>(world);
            return before - heap_bytes();
        },
        [](const void *) { return "native"; },
        nullptr,
    };
}

} // namespace peers
