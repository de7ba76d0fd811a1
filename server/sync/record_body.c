#include "record_body.h"

static void pack_movement(struct bit_packer *packer, const struct entities *entities,
                          const struct record *record)
{
    uint32_t index = track_of_level(record->level);
    const struct track *track = &entities_at(entities, record->slot)->tracks[index];
    if (record->parts & PART_WHOLE_MOTION) {
        motion_pack_whole(packer, &track->motion, entities->tick);
    } else if (record->parts & PART_CORRECTION && track->correction.bit_count) {
        pack_bits(packer, track->correction.bits, track->correction.bit_count);
    } else {
        struct motion_context context = config_context(entities->config, index, entities->tick);
        motion_pack_relative(packer, &track->motion, &track->previous, &context);
    }
}

ALWAYS_INLINE void pack_appearance(struct bit_packer *out, const struct entities *entities,
                                   uint32_t slot)
{
    const struct replicated_entity *entity = entities_at(entities, slot);
    uint32_t name_size = entity->name_size, look = entity->look;
    uint8_t long_name[MAX_ENTITY_NAME_BYTES + BITS_SLACK_BYTES];
    const uint8_t *name = entity->name;
    if (name_size > INLINE_NAME_BYTES) {
        memset(long_name, 0, sizeof long_name);
        name = memcpy(long_name, world_entity(entities->world, slot)->name, name_size);
    }
    pack_number(out, name_size, ORDER_NAME_SIZE);
    if (name_size)
        pack_copy(out, name, name_size * 8);
    pack_number(out, look, ORDER_LOOK);
}

/* Returns how many of the bits are health. */
ALWAYS_INLINE size_t pack_details(struct bit_packer *out, const struct entities *entities,
                                  uint32_t slot, uint32_t parts)
{
    pack_bits(out, 1U << 1 | ((parts & PART_APPEARANCE) != 0), 2);
    if (parts & PART_APPEARANCE)
        pack_appearance(out, entities, slot);
    pack_bits(out, (parts & PART_HEALTH) != 0, 1);
    if (!(parts & PART_HEALTH))
        return 0;
    const struct replicated_entity *entity = entities_at(entities, slot);
    uint32_t hp = entity->hp, max_hp = entity->max_hp;
    struct bit_packer before = *out;
    pack_number(out, hp, ORDER_HEALTH);
    pack_number(out, max_hp, ORDER_HEALTH);
    return bits_packed_since(out, before);
}

struct body_shares record_body_pack(struct bit_packer *packer, const struct entities *entities,
                                    const struct record *record)
{
    uint32_t parts = record->parts, slot = record->slot;
    struct body_shares shares = {0};
    struct bit_packer out = *packer;
    if (parts & MOTION_PARTS) {
        pack_movement(packer, entities, record);
        shares.motion_bits = (uint8_t)smaller(bits_packed_since(packer, out), UINT8_MAX);
        out = *packer;
    } else {
        pack_bits(&out, 0, MOTION_UNCHANGED_BITS);
    }
    if (parts & DETAIL_PARTS)
        shares.health_bits = (uint8_t)pack_details(&out, entities, slot, parts);
    else
        pack_bits(&out, 0, 1);
    *packer = out;
    return shares;
}
