/* nanoflann's k-d tree, rebuilt for each tick and searched without sorting.
 *
 * The tree cannot be edited. So where an update follows each change, changed points wait in a
 * short list that is searched beside it, and it is rebuilt only when that list is full. */
#include <nanoflann.hpp>

#include "driver.hpp"

namespace
{

using namespace peers;

template <int Dimensions> class KdTree
{
  public:
    KdTree(const Cloud<Dimensions> &source, const arena &arena)
        : cloud(source), is_stale(arena.id_count),
          index(Dimensions, built, nanoflann::KDTreeSingleIndexAdaptorParams(LEAF_SIZE))
    {
    }

    void will_change(uint32_t)
    {
    }

    void did_change(uint32_t id)
    {
        if (stale.size() < MAX_STALE && !is_stale[id]) {
            is_stale[id] = true;
            stale.push_back(id);
        }
    }

    void settle(bool singly)
    {
        if (singly && stale.size() < MAX_STALE)
            return;
        for (uint32_t id : stale)
            is_stale[id] = false;
        stale.clear();
        built.points.clear();
        built.ids.clear();
        for (uint32_t id = 0; id < cloud.points.size(); id++) {
            if (cloud.present[id]) {
                built.points.push_back(cloud.points[id]);
                built.ids.push_back(id);
            }
        }
        index.buildIndex();
    }

    template <class Visit>
    void search(const Point<Dimensions> &centre, const Reach<Dimensions> &reach, Visit visit) const
    {
        if (stale.empty())
            return search_built(centre, reach, visit);
        search_built(centre, reach, [&](uint32_t id, float squared) {
            if (!is_stale[id])
                visit(id, squared);
        });
        for (uint32_t id : stale) {
            float squared = squared_distance(centre, cloud.points[id]);
            if (squared <= reach.squared_radius && cloud.present[id])
                visit(id, squared);
        }
    }

  private:
    static constexpr size_t LEAF_SIZE = 32, MAX_STALE = 256;

    /* The points as of the last build, under the names that nanoflann calls. */
    struct Dataset {
        std::vector<Point<Dimensions>> points;
        std::vector<uint32_t> ids;

        size_t kdtree_get_point_count() const
        {
            return points.size();
        }
        float kdtree_get_pt(size_t position, size_t axis) const
        {
            return points[position][axis];
        }
        template <class Box> bool kdtree_get_bbox(Box &) const
        {
            return false;
        }
    };

    /* Hands each result straight on, where nanoflann's own set would collect them first. */
    template <class Visit> struct Results {
        using DistanceType = float;

        float squared_radius;
        const uint32_t *ids;
        Visit &visit;

        bool addPoint(float squared, uint32_t position)
        {
            visit(ids[position], squared);
            return true;
        }
        float worstDist() const
        {
            return squared_radius;
        }
        bool full() const
        {
            return true;
        }
        void sort()
        {
        }
    };

    template <class Visit>
    void search_built(const Point<Dimensions> &centre, const Reach<Dimensions> &reach,
                      Visit visit) const
    {
        Results<Visit> results{reach.squared_radius, built.ids.data(), visit};
        index.findNeighbors(results, centre.data(), {});
    }

    const Cloud<Dimensions> &cloud;
    std::vector<uint8_t> is_stale;
    std::vector<uint32_t> stale;
    Dataset built;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Dataset>, Dataset,
                                        Dimensions, uint32_t>
        index;
};

} // namespace

const contender_calls nanoflann_calls = calls_for<KdTree>();
