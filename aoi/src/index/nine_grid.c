/* The nine-grid: an array of square cells, each as wide as a view reaches. Whatever an entity may
 * see is then in its own cell or the eight around it. A wider view covers more of them.
 *
 *     +---+---+---+
 *     |  .|---|.  |
 *     +-/-+---+-\-+
 *     | | | * | | |
 *     +-\-+---+-/-+
 *     |  '|---|'  |
 *     +---+---+---+
 */
#include "index/parts/lattice.h"

static bool lay_out(struct aoi_index *index, const struct aoi_survey *survey)
{
    return aoi_lattice_lay_out((struct aoi_lattice *)index, survey, survey->reach, survey->reach);
}

static bool init(struct aoi_index *index)
{
    static const struct aoi_layout layout = {aoi_typical_reach, lay_out, aoi_lattice_file};
    return aoi_surveyed_init(index, &layout);
}

const struct aoi_index_type aoi_nine_grid_index = {
    .name = "nine-grid",
    .state_bytes = sizeof(struct aoi_lattice),
    .init = init,
    .search = aoi_lattice_search,
    AOI_CELLED_HOOKS,
};
