---@meta
-- Sightline's script API, for editors that use the Lua language server. Add this file's folder to
-- `workspace.library`. docs/scripts.md explains the calls. For your own properties, write:
--
--     ---@class Entity
--     ---@field mana integer

---A player, monster or NPC. Using one that has gone is an error; `sl.exists` tells.
---@class Entity
---@field id integer
---@field name string
---@field kind "player"|"monster"|"npc"
---@field type string Its row of monsters.csv or npcs.csv, or "player".
---@field scene string
---@field guild string?
---@field x number
---@field y number
---@field facing number Degrees. Setting it stops a walk.
---@field hp integer Setting it to 0 kills, and above 0 revives.
---@field max_hp integer
---@field defence integer
---@field speed number Metres a second, before statuses.
---@field look integer
---@field [string] any A row of properties.csv.
local Entity = {}

---Living foes, nearest to the centre first.
---@param x number
---@param y number
---@param radius number
---@return Entity[]
function Entity:foes_in_circle(x, y, radius) end

---Living foes in a sector that opens from this entity, nearest first.
---@param direction number Degrees.
---@param radius number
---@param angle number Its full opening, in degrees.
---@return Entity[]
function Entity:foes_in_sector(direction, radius, angle) end

---Living foes in the rectangle from this entity to a point, nearest first.
---@param x number
---@param y number
---@param width number
---@return Entity[]
function Entity:foes_in_line(x, y, width) end

---@param x number
---@param y number
---@param radius number
---@return Entity[]
function Entity:all_in_circle(x, y, radius) end

---@param direction number
---@param radius number
---@param angle number
---@return Entity[]
function Entity:all_in_sector(direction, radius, angle) end

---@param x number
---@param y number
---@param width number
---@return Entity[]
function Entity:all_in_line(x, y, width) end

---The players who saw it when the last tick ended.
---@return Entity[]
function Entity:observers() end

---Those whom this player saw when the last tick ended.
---@return Entity[]
function Entity:interests() end

---It and its party, in any scene.
---@return Entity[]
function Entity:party_members() end

---@param other Entity
---@return number
function Entity:distance_to(other) end

---Whether no wall stands between the two.
---@param other Entity
---@return boolean
function Entity:has_line_to(other) end

---@param other Entity
---@return boolean
function Entity:is_foe(other) end

---@param status string
---@return boolean
function Entity:has_status(status) end

---Harms a foe, or itself. Defence applies.
---@param target Entity
---@param amount number
---@return boolean landed
function Entity:damage(target, amount) end

---@param target Entity
---@param amount number
---@return boolean landed
function Entity:heal(target, amount) end

---@param target Entity
---@param status string
---@return boolean landed
function Entity:apply(target, status) end

---@param status string
function Entity:end_status(status) end

---@param skills string[]
function Entity:set_skills(skills) end

---Casts any skill, by the usual rules of range, cooldown and cost.
---@param skill string
---@param target? Entity
---@return boolean accepted
---@return string? refusal
---@overload fun(self: Entity, skill: string, x: number, y: number): boolean, string?
function Entity:cast(skill, target) end

---Starts, or restarts, its timer of that name.
---@param ms number
---@param timer string
function Entity:after(ms, timer) end

---@param timer string
function Entity:cancel(timer) end

---To those who see it, and itself.
---@param name string
---@param payload? string
---@param level? 1|2|3 The farthest that hears it.
function Entity:call_all(name, payload, level) end

---@param name string
---@param payload? string
---@param level? 1|2|3
function Entity:call_others(name, payload, level) end

---@param name string
---@param payload? string
function Entity:call_self(name, payload) end

---To one player, wherever it is.
---@param listener Entity
---@param name string
---@param payload? string
function Entity:call_to(listener, name, payload) end

---@param text string
---@param scope? "near"|"scene"|"world"
function Entity:say(text, scope) end

---@param listener Entity
---@param text string
function Entity:whisper(listener, text) end

---@param x number
---@param y number
function Entity:walk_to(x, y) end

function Entity:stop() end

---@param x number
---@param y number
---@param scene? string
---@return boolean moved False when no instance could open.
---@overload fun(self: Entity, scene: string): boolean
function Entity:teleport(x, y, scene) end

---A monster or NPC in this entity's scene. It does not respawn.
---@param type string
---@param x? number
---@param y? number
---@return Entity
function Entity:spawn(type, x, y) end

---Takes a monster or NPC out of the game for good.
function Entity:remove() end

---In each `on_` call, "*" stands for every skill, type or scene.
sl = {}

---@param skill string
---@param handler fun(caster: Entity, target: Entity)
function sl.on_hit(skill, handler) end

---@param skill string
---@param handler fun(caster: Entity, x: number, y: number, target: Entity?)
function sl.on_land(skill, handler) end

---@param type string
---@param handler fun(entity: Entity, source: Entity?, amount: integer)
function sl.on_damage(type, handler) end

---@param type string
---@param handler fun(entity: Entity, killer: Entity?)
function sl.on_death(type, handler) end

---@param type string
---@param handler fun(entity: Entity)
function sl.on_spawn(type, handler) end

---@param type string
---@param handler fun(monster: Entity)
function sl.on_reset(type, handler) end

---@param name string
---@param handler fun(entity: Entity)
function sl.on_timer(name, handler) end

---@param handler fun(player: Entity)
function sl.on_login(handler) end

---@param scene string
---@param handler fun(player: Entity)
function sl.on_enter(scene, handler) end

---@param type string
---@param handler fun(npc: Entity, player: Entity)
function sl.on_talk(type, handler) end

---The handler declines by returning its reason, or false.
---@param name string
---@param types ("int"|"float"|"bool"|"text")[]
---@param handler fun(player: Entity, ...: any): string|false|nil
function sl.on_request(name, types, handler) end

---@param entity Entity?
---@return boolean
function sl.exists(entity) end

---@param id integer
---@return Entity?
function sl.entity(id) end

---@param name string
---@return Entity?
function sl.player(name) end

---@param text string
function sl.announce(text) end

---Game time since the server started.
---@return integer
function sl.now_ms() end
