-- The crypt's boss. At half health it adds a skill, and starts to raise skeletons.
-- Its phase is a property, so clients can show it and a reload keeps it.

local RAISE_EVERY_MS = 12000
local MAX_SKELETONS = 4
local HALL_RADIUS_M = 30
local BOUNTY = 100

---@param lich Entity
---@return Entity[]
local function skeletons_near(lich)
    local found = {}
    for _, near in ipairs(lich:all_in_circle(lich.x, lich.y, HALL_RADIUS_M)) do
        if near.type == "skeleton" then
            table.insert(found, near)
        end
    end
    return found
end

---@param lich Entity
local function begin_first_phase(lich)
    lich.phase = 1
    lich:set_skills({ "frostbolt" })
    lich:cancel("raise")
end

sl.on_spawn("lich", begin_first_phase)

-- It has lost its foes, walked home and healed.
sl.on_reset("lich", function(lich)
    begin_first_phase(lich)
    for _, skeleton in ipairs(skeletons_near(lich)) do
        skeleton:remove()
    end
end)

sl.on_damage("lich", function(lich)
    if lich.phase == 1 and lich.hp > 0 and lich.hp <= lich.max_hp / 2 then
        lich.phase = 2
        lich:set_skills({ "blight", "frostbolt" })
        lich:say("Rise, my servants!")
        lich:after(100, "raise")
    end
end)

sl.on_timer("raise", function(lich)
    for _ = 1, math.min(2, MAX_SKELETONS - #skeletons_near(lich)) do
        lich:spawn("skeleton", lich.x + math.random(-4, 4), lich.y + math.random(-4, 4))
    end
    lich:after(RAISE_EVERY_MS, "raise")
end)

sl.on_death("lich", function(lich)
    lich:cancel("raise")
    for _, skeleton in ipairs(skeletons_near(lich)) do
        skeleton.hp = 0
    end
    for _, player in ipairs(lich:foes_in_circle(lich.x, lich.y, HALL_RADIUS_M)) do
        player.gold = player.gold + BOUNTY
    end
    lich:say("The lich falls, and leaves " .. BOUNTY .. " gold for each of you.", "scene")
end)
