#include "baseline.h"

#include <stdlib.h>

#include <proto/heading.h>

/* How far off the facing of an entity that stands may be. */
static const float FACING_TOLERANCES_DEG[TRACK_COUNT] = {2, 10, 45};

/* Keeps an error inside its tolerance however a client rounds the distance. */
static const float TOLERANCE_USED = 0.999f;

/* A speed within this fraction of the held one is not worth a longer correction. */
static const float SAME_SPEED_FRACTION = 1.0f / 16;

/* Twice the half diagonal by which a baseline's position is rounded. */
static const float ROUNDING_QUANTA = 1.415f;

/* Leaves room for a turn to round outward. */
static const float FARTHEST_QUANTA = (float)MOTION_MAX_COORDINATE / 2;

static int32_t round_within(float value, float limit)
{
    return (int32_t)lrintf(value < -limit ? -limit : value > limit ? limit : value);
}

static struct int_point quanta_of(const struct sync_config *config, struct vec2 position)
{
    return (struct int_point){round_within(position.x / config->quantum_m, FARTHEST_QUANTA),
                              round_within(position.y / config->quantum_m, FARTHEST_QUANTA)};
}

static uint32_t speed_of(const struct sync_config *config, float speed_m_s)
{
    float quanta_a_tick = speed_m_s / (float)config->tick_hz / config->quantum_m;
    return (uint32_t)round_within(quanta_a_tick * MOTION_SPEED_SCALE, MOTION_MAX_SPEED);
}

static uint16_t round_heading(uint16_t heading)
{
    return (uint16_t)((heading + MOTION_HEADING_STEP / 2) & ~(MOTION_HEADING_STEP - 1));
}

static int32_t heading_difference(uint16_t to, uint16_t from)
{
    return (uint16_t)(to - from + HEADING_HALF_TURN) - HEADING_HALF_TURN;
}

static struct motion_context context_of(const struct baseline_query *query)
{
    return config_context(query->config, query->track, query->tick);
}

/* Zero when there is no destination that a baseline can hold. */
static struct int_point leg_of(const struct baseline_query *query, struct int_point start)
{
    if (!query->entity->has_destination || !context_of(query).extrapolates)
        return (struct int_point){0};
    struct int_point end = quanta_of(query->config, query->entity->destination);
    struct int_point leg = {end.x - start.x, end.y - start.y};
    return abs(leg.x) <= MOTION_MAX_LEG && abs(leg.y) <= MOTION_MAX_LEG ? leg
                                                                        : (struct int_point){0};
}

struct motion baseline_of_truth(const struct baseline_query *query, const struct motion *held)
{
    struct motion motion = {
        .start_tick = query->tick,
        .start = quanta_of(query->config, query->entity->position),
        .speed = speed_of(query->config, query->entity->speed_m_s),
        .heading = round_heading(query->entity->heading),
    };
    if (motion.speed == 0) {
        motion.gait = MOTION_STANDS;
        motion.speed = held ? held->speed : 0;
        return motion;
    }
    motion.leg = leg_of(query, motion.start);
    motion.gait = motion.leg.x || motion.leg.y ? MOTION_ALONG_LEG : MOTION_ALONG_HEADING;
    if (motion.gait == MOTION_ALONG_LEG)
        motion.heading = 0;
    return motion;
}

static bool is_within(const struct sync_config *config, struct int_point shown, struct vec2 truth,
                      float limit_m)
{
    struct vec2 error = vec2_subtract(quanta_in_metres(shown, config->quantum_m), truth);
    return vec2_dot(error, error) <= limit_m * limit_m;
}

static bool is_within_tolerance(const struct baseline_query *query, const struct motion *motion,
                                float slack)
{
    struct motion_context context = context_of(query);
    return is_within(query->config, motion_expected(motion, &context), query->entity->position,
                     query->config->tolerances_m[query->track] * TOLERANCE_USED * slack);
}

/* The truth and the baseline both go straight, so between two ticks they are no farther apart than
 * at one of the two, but for rounding. */
uint32_t baseline_safe_ticks(const struct baseline_query *query, const struct motion *held,
                             float slack, uint32_t most_ticks)
{
    const struct sync_config *config = query->config;
    const struct entity_state *entity = query->entity;
    float stride_m = entity->speed_m_s / (float)config->tick_hz;
    float limit_m = config->tolerances_m[query->track] * TOLERANCE_USED * slack -
                    ROUNDING_QUANTA * config->quantum_m - MAX_STEADY_ERROR_MM / 1000.0F;
    if (!context_of(query).extrapolates || !entity->has_destination || stride_m == 0 ||
        limit_m <= 0 || query->track < config->mode->exact_levels)
        return 0;

    struct vec2 ahead = vec2_subtract(entity->destination, entity->position);
    float strides = vec2_length(ahead) / stride_m;
    if (strides < 2)
        return 0;
    uint32_t ticks = strides > (float)most_ticks + 1 ? most_ticks : (uint32_t)(strides - 0.5F);
    if (motion_is_at_rest(held, query->tick)) {
        /* A level that has not heard yet that the entity set off. */
        struct vec2 shown = quanta_in_metres(motion_position(held, query->tick), config->quantum_m);
        float spare_strides = (limit_m - vec2_distance(shown, entity->position)) / stride_m;
        return spare_strides < (float)ticks ? (uint32_t)fmaxf(spare_strides, 0) : ticks;
    }
    struct vec2 later = vec2_add(entity->position, vec2_scale(ahead, (float)ticks / strides));
    bool is_safe =
        !motion_is_at_rest(held, query->tick + ticks) &&
        is_within(config, motion_position(held, query->tick), entity->position, limit_m) &&
        is_within(config, motion_position(held, query->tick + ticks), later, limit_m);
    return is_safe ? ticks : 0;
}

/* An entity that has stopped must end up shown standing, and facing about the right way. */
static bool shows_the_stop(const struct baseline_query *query, const struct motion *held)
{
    if (!motion_is_at_rest(held, query->tick))
        return context_of(query).extrapolates; /* then it drifts out of tolerance, or arrives */
    int32_t off = abs(heading_difference(query->entity->heading, motion_facing(held)));
    return heading_to_degrees((uint16_t)off) <= FACING_TOLERANCES_DEG[query->track];
}

bool baseline_is_good(const struct baseline_query *query, const struct motion *held, float slack)
{
    if (query->track < query->config->mode->exact_levels && slack == 1) {
        struct motion truth = baseline_of_truth(query, held);
        truth.start_tick = held->start_tick;
        return motion_equals(&truth, held);
    }
    return is_within_tolerance(query, held, slack) &&
           (query->entity->speed_m_s > 0 || shows_the_stop(query, held));
}

static int32_t steps_in(int32_t distance, int32_t step)
{
    return (int32_t)lrint((double)distance / step);
}

/* Precision is wasted on an entity that will turn again in a moment, or that isn't extrapolated. */
static bool is_turn_enough(const struct baseline_query *query, const struct motion *held,
                           const struct motion *truth)
{
    bool only_moved = !context_of(query).extrapolates && truth->heading == held->heading;
    float speed_change = fabsf((float)truth->speed - (float)held->speed);
    return truth->gait == MOTION_ALONG_HEADING && (query->steering || only_moved) &&
           speed_change <= (float)held->speed * SAME_SPEED_FRACTION;
}

static bool try_turn(const struct baseline_query *query, const struct motion *held,
                     const struct motion *truth, struct correction *correction)
{
    struct motion_context context = context_of(query);
    struct int_point expected = motion_expected(held, &context);
    *correction = (struct correction){
        .motion = *held,
        .is_turn = true,
        .turn.shift = {steps_in(truth->start.x - expected.x, context.turn_step),
                       steps_in(truth->start.y - expected.y, context.turn_step)},
        .turn.rotation =
            steps_in(heading_difference(truth->heading, held->heading), TURN_HEADING_STEP),
    };
    return motion_apply_turn(&correction->motion, correction->turn, &context);
}

static struct int_point end_of(const struct motion *motion)
{
    return (struct int_point){motion->start.x + motion->leg.x, motion->start.y + motion->leg.y};
}

static bool is_same_course(const struct motion *a, const struct motion *b)
{
    return a->gait == b->gait && a->speed == b->speed && a->heading == b->heading &&
           (a->gait == MOTION_ALONG_HEADING || int_point_equals(end_of(a), end_of(b)));
}

struct correction baseline_correct(const struct baseline_query *query, const struct motion *held,
                                   const struct motion *nearer)
{
    struct motion truth = baseline_of_truth(query, held);
    struct correction turn;
    if (is_turn_enough(query, held, &truth) && try_turn(query, held, &truth, &turn))
        return turn;
    /* While two levels share a baseline, moving between them costs no movement. */
    if (nearer && is_same_course(nearer, &truth) && baseline_is_good(query, nearer, 1))
        return (struct correction){.motion = *nearer};
    return (struct correction){.motion = truth};
}
