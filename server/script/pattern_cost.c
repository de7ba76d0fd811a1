/* ways[i] is how many partial matches can stand at byte i after the items so far. Each item moves
 * them on, and the work is the sum of them all. For "a*b" on "aab", which can start anywhere:
 *
 *   start  1 1 1 1
 *   a*     1 2 3 1
 *   b      0 0 0 3
 */
#include "pattern_cost.h"

#include <limits.h>

#include "budget.h"

enum {
    TRIES_PER_STEP = 4,
    STEPS_PER_CLASS = 128,
    BYTE_VALUES = UCHAR_MAX + 1,
};

struct item {
    bool accepts[BYTE_VALUES];
    bool is_optional, repeats;
};

/* Past "x", "%x" or "[...]". A malformed one ends at the pattern's end, and Lua then reports it. */
static const char *end_of_class(const char *at, const char *end)
{
    if (*at != '[')
        return at + (*at == '%' && at + 1 < end ? 2 : 1);
    at += at + 1 < end && at[1] == '^' ? 2 : 1;
    do
        at += at < end && *at == '%' ? 2 : 1;
    while (at < end && *at != ']');
    return at < end ? at + 1 : end;
}

/* The bytes that gsub() leaves are those that the class does not accept. */
static void read_class(lua_State *lua, lua_CFunction gsub, const char *class, size_t size,
                       struct item *item)
{
    memset(item->accepts, size > 1 || *class == '.', sizeof item->accepts);
    if (size == 1) {
        item->accepts[(unsigned char)*class] = true;
        return;
    }
    char all_bytes[BYTE_VALUES];
    for (size_t i = 0; i < sizeof all_bytes; i++)
        all_bytes[i] = (char)i;
    budget_charge(lua, STEPS_PER_CLASS + (double)size * BYTE_VALUES / 16);
    lua_pushcfunction(lua, gsub);
    lua_pushlstring(lua, all_bytes, sizeof all_bytes);
    lua_pushlstring(lua, class, size);
    lua_pushliteral(lua, "");
    lua_call(lua, 3, 1);
    size_t count;
    const char *others = lua_tolstring(lua, -1, &count);
    for (size_t i = 0; i < count; i++)
        item->accepts[(unsigned char)others[i]] = false;
    lua_pop(lua, 1);
}

/* Gives where the next item starts. */
static const char *read_item(lua_State *lua, lua_CFunction gsub, const char *at, const char *end,
                             struct item *item)
{
    int escaped = *at == '%' && at + 1 < end ? at[1] : 0;
    *item = (struct item){.is_optional = true};
    if (*at == '(' || *at == ')' || (*at == '$' && at + 1 == end))
        return at + 1;
    if (escaped == 'f')
        return at + 2 < end ? end_of_class(at + 2, end) : end;
    if (escaped == 'b' || (escaped >= '0' && escaped <= '9')) { /* as dear as ".*" at worst */
        memset(item->accepts, true, sizeof item->accepts);
        item->repeats = true;
        return at + (escaped == 'b' && end - at >= 4 ? 4 : 2);
    }
    const char *next = end_of_class(at, end);
    read_class(lua, gsub, at, (size_t)(next - at), item);
    int count = next < end ? *next : 0;
    item->is_optional = count == '*' || count == '-' || count == '?';
    item->repeats = count == '*' || count == '-' || count == '+';
    return next + (item->is_optional || item->repeats);
}

/* Gives the sum of the new ways. */
static double advance(double *ways, const char *text, size_t size, const struct item *item)
{
    double sum = 0, arriving = 0;
    for (size_t i = 0; i <= size; i++) {
        double starting = ways[i];
        ways[i] = arriving + (item->is_optional ? starting : 0);
        sum += ways[i];
        bool is_accepted = i < size && item->accepts[(unsigned char)text[i]];
        arriving = is_accepted ? starting + (item->repeats ? arriving : 0) : 0;
    }
    return sum;
}

static bool only_closes_captures(const char *at, const char *end)
{
    while (at < end && *at == ')')
        at++;
    return at == end;
}

void pattern_charge(lua_State *lua, lua_CFunction gsub, bool may_be_anchored)
{
    size_t size, pattern_size;
    const char *text = luaL_checklstring(lua, 1, &size);
    const char *at = luaL_checklstring(lua, 2, &pattern_size), *end = at + pattern_size;
    bool is_anchored = may_be_anchored && *at == '^';
    /* find() and match() can be told where to start, and may then anchor there. */
    bool starts_at_first = is_anchored && !lua_isnumber(lua, 3);

    double *ways = lua_newuserdatauv(lua, (size + 1) * sizeof *ways, 0);
    for (size_t i = 0; i <= size; i++)
        ways[i] = i == 0 || !starts_at_first;
    for (at += is_anchored; at < end;) {
        struct item item;
        const char *start = at;
        at = read_item(lua, gsub, at, end, &item);
        /* Nothing after the last item can fail, so it never gives back what it took. */
        if (only_closes_captures(at, end) && item.repeats && strchr("*+-", at[-1]))
            item.repeats = false;
        double tries = advance(ways, text, size, &item) * (1 + floor((double)(at - start) / 8));
        budget_charge(lua, (tries + (double)size) / TRIES_PER_STEP);
    }
    lua_pop(lua, 1);
}
