/* Boost.Geometry's R-tree: bulk-packed for each tick, or edited in place where few entities
 * change. */
#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/algorithms/equals.hpp>
#include <boost/geometry/geometries/adapted/std_array.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include "driver.hpp"

BOOST_GEOMETRY_REGISTER_STD_ARRAY_CS(boost::geometry::cs::cartesian)

namespace
{

using namespace peers;
namespace geometry = boost::geometry;

template <int Dimensions> class RTree
{
  public:
    RTree(const Cloud<Dimensions> &source, const arena &arena)
        : cloud(source), few_changes(arena.few_changes)
    {
    }

    void will_change(uint32_t id)
    {
        if (editing && cloud.present[id])
            tree.remove(Value{cloud.points[id], id});
    }

    void did_change(uint32_t id)
    {
        if (editing && cloud.present[id])
            tree.insert(Value{cloud.points[id], id});
    }

    void settle(bool)
    {
        if (editing)
            return;
        values.clear();
        for (uint32_t id = 0; id < cloud.points.size(); id++)
            if (cloud.present[id])
                values.emplace_back(cloud.points[id], id);
        tree = Tree(values.begin(), values.end());
        editing = few_changes;
    }

    template <class Visit>
    void search(const Point<Dimensions> &centre, const Reach<Dimensions> &reach, Visit visit) const
    {
        geometry::model::box<Point<Dimensions>> box(centre, centre);
        for (size_t axis = 0; axis < centre.size(); axis++) {
            box.min_corner()[axis] -= reach.half_extents[axis];
            box.max_corner()[axis] += reach.half_extents[axis];
        }
        tree.query(geometry::index::intersects(box),
                   boost::make_function_output_iterator([&](const Value &value) {
                       visit(value.second, squared_distance(centre, value.first));
                   }));
    }

  private:
    using Value = std::pair<Point<Dimensions>, uint32_t>;

    struct SameId {
        bool operator()(const Value &a, const Value &b) const
        {
            return a.second == b.second;
        }
    };

    using Tree = geometry::index::rtree<Value, geometry::index::quadratic<16>,
                                        geometry::index::indexable<Value>, SameId>;

    const Cloud<Dimensions> &cloud;
    const bool few_changes;
    bool editing = false;
    std::vector<Value> values;
    Tree tree;
};

} // namespace

const contender_calls rtree_calls = calls_for<RTree>();
