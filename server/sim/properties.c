#include <sim/properties.h>

#include <float.h>

#include <sim/entity.h>

static const struct property *declaration(const struct entity *entity, uint32_t index)
{
    return &sim_of(entity)->options.properties[index];
}

/* Where the value is, or would go. Entities hold few, so a scan beats a search. */
static size_t place_of(const struct entity *entity, uint32_t index)
{
    size_t place = 0;
    while (place < entity->state.property_count && entity->state.properties[place].index < index)
        place++;
    return place;
}

static struct stored_property *find(const struct entity *entity, uint32_t index)
{
    size_t place = place_of(entity, index);
    bool is_there =
        place < entity->state.property_count && entity->state.properties[place].index == index;
    return is_there ? &entity->state.properties[place] : NULL;
}

static union property_value copy_value(const struct property *property, union property_value value)
{
    if (property->type == PROPERTY_TEXT)
        value.text = copy_text(value.text);
    return value;
}

static void free_value(const struct property *property, union property_value value)
{
    if (property->type == PROPERTY_TEXT)
        free((char *)value.text);
}

static struct stored_property *find_or_add(struct entity *entity, uint32_t index)
{
    struct stored_property *stored = find(entity, index);
    if (stored)
        return stored;
    const struct property *property = declaration(entity, index);
    struct entity_state *state = &entity->state;
    size_t place = place_of(entity, index), later_count = state->property_count++ - place;
    state->properties = reallocate(state->properties, state->property_count * sizeof *stored);
    stored = &state->properties[place];
    memmove(stored + 1, stored, later_count * sizeof *stored);
    *stored = (struct stored_property){.index = index,
                                       .value = copy_value(property, property->default_value)};
    return stored;
}

bool property_values_are_equal(const struct property *property, union property_value a,
                               union property_value b)
{
    if (property->type == PROPERTY_TEXT)
        return strcmp(a.text, b.text) == 0;
    return property->type == PROPERTY_FLOAT ? a.number == b.number : a.integer == b.integer;
}

union property_value property_get(const struct entity *entity, uint32_t index)
{
    const struct stored_property *stored = find(entity, index);
    return stored ? stored->value : declaration(entity, index)->default_value;
}

double property_get_number(const struct entity *entity, uint32_t index)
{
    union property_value value = property_get(entity, index);
    return declaration(entity, index)->type == PROPERTY_FLOAT ? value.number
                                                              : (double)value.integer;
}

/* ---- Changing ---- */

static double highest(const struct property *property)
{
    double limit = property->type == PROPERTY_FLOAT ? DBL_MAX : (double)MAX_PROPERTY_INTEGER;
    return property->has_max ? property->max : limit;
}

static double lowest(const struct property *property)
{
    return property->has_max ? 0 : -highest(property);
}

static union property_value value_of_number(const struct property *property, double number)
{
    /* Adding 0 turns -0 into 0, which the hash would otherwise tell apart. */
    number = fmin(fmax(number, lowest(property)), highest(property)) + 0.0;
    return property->type == PROPERTY_FLOAT ? (union property_value){.number = number}
                                            : (union property_value){.integer = (int64_t)number};
}

static void start_regenerating(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    if (entity->regenerating_place)
        return;
    arrput(sim->regenerating, entity);
    entity->regenerating_place = (uint32_t)arrlenu(sim->regenerating);
}

static void stop_regenerating(struct entity *entity)
{
    struct sim *sim = sim_of(entity);
    uint32_t place = entity->regenerating_place;
    if (!place)
        return;
    arrlast(sim->regenerating)->regenerating_place = place;
    arrdelswap(sim->regenerating, place - 1);
    entity->regenerating_place = 0;
}

static void store(struct entity *entity, uint32_t index, union property_value value)
{
    const struct property *property = declaration(entity, index);
    if (property_values_are_equal(property, value, property_get(entity, index)))
        return;
    struct stored_property *stored = find_or_add(entity, index);
    union property_value old = stored->value;
    stored->value = copy_value(property, value);
    stored->changed_tick = sim_of(entity)->tick;
    free_value(property, old);
    entity_mark_dirty(entity, DIRTY_PROPERTIES(property->audience));
    if (property->is_saved)
        entity->changed_tick = stored->changed_tick;
    if (property->regen_per_s != 0)
        start_regenerating(entity);
}

void property_set_number(struct entity *entity, uint32_t index, double number)
{
    store(entity, index, value_of_number(declaration(entity, index), number));
}

void property_set(struct entity *entity, uint32_t index, union property_value value)
{
    enum property_type type = declaration(entity, index)->type;
    if (type == PROPERTY_INT)
        property_set_number(entity, index, (double)value.integer);
    else if (type == PROPERTY_FLOAT)
        property_set_number(entity, index, value.number);
    else
        store(entity, index, value);
}

/* ---- Regeneration ---- */

static bool can_regenerate(const struct entity *entity, uint32_t index)
{
    const struct property *property = declaration(entity, index);
    double limit = property->regen_per_s > 0 ? highest(property) : lowest(property);
    return property_get_number(entity, index) != limit;
}

/* An integer gathers `regen` each tick, and gains one for each `tick_hz` gathered. So 1 a second
 * comes after exactly ten ticks at 10 Hz, where ten tenths would fall short. */
static void regenerate(struct entity *entity, uint32_t index)
{
    const struct property *property = declaration(entity, index);
    double tick_hz = sim_of(entity)->options.tick_hz, gain = property->regen_per_s / tick_hz;
    if (property->type == PROPERTY_INT) {
        struct stored_property *stored = find_or_add(entity, index);
        stored->regen_remainder += property->regen_per_s;
        gain = trunc(stored->regen_remainder / tick_hz);
        stored->regen_remainder -= gain * tick_hz;
    }
    property_set_number(entity, index, property_get_number(entity, index) + gain);
}

void properties_regenerate(struct sim *sim)
{
    for (size_t place = arrlenu(sim->regenerating); place-- > 0;) {
        struct entity *entity = sim->regenerating[place];
        bool goes_on = false;
        for (size_t i = 0; i < arrlenu(sim->regenerating_properties); i++) {
            uint32_t index = sim->regenerating_properties[i];
            struct stored_property *stored;
            if (can_regenerate(entity, index))
                regenerate(entity, index);
            if (can_regenerate(entity, index))
                goes_on = true;
            else if ((stored = find(entity, index)))
                stored->regen_remainder = 0;
        }
        if (!goes_on)
            stop_regenerating(entity);
    }
}

void properties_reset(struct entity *entity)
{
    const struct sim *sim = sim_of(entity);
    for (size_t i = 0; i < entity->state.property_count; i++) {
        struct stored_property *stored = &entity->state.properties[i];
        stored->regen_remainder = 0;
        store(entity, stored->index, declaration(entity, stored->index)->default_value);
    }
    for (size_t i = 0; i < arrlenu(sim->regenerating_properties); i++)
        if (can_regenerate(entity, sim->regenerating_properties[i]))
            start_regenerating(entity);
}

/* ---- Freeing ---- */

void properties_drop_defaults(struct entity *entity)
{
    struct entity_state *state = &entity->state;
    size_t kept = 0;
    for (size_t i = 0; i < state->property_count; i++) {
        struct stored_property stored = state->properties[i];
        const struct property *property = declaration(entity, stored.index);
        if (stored.regen_remainder == 0 &&
            property_values_are_equal(property, stored.value, property->default_value))
            free_value(property, stored.value);
        else
            state->properties[kept++] = stored;
    }
    state->property_count = kept;
    if (kept == 0) {
        free(state->properties);
        state->properties = NULL;
    }
}

void properties_free(struct entity *entity)
{
    struct entity_state *state = &entity->state;
    stop_regenerating(entity);
    for (size_t i = 0; i < state->property_count; i++)
        free_value(declaration(entity, state->properties[i].index), state->properties[i].value);
    free(state->properties);
}
