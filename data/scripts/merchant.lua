-- The town's merchant. Talking to it sends an offer, which the page shows as buttons. Each button
-- sends a request. A client can send any request at any time, so the handlers check everything.

local PRICE = 10
local MAX_POTIONS = 5
local REACH_M = 8

local OFFER = string.format(
    [[{"title": "A potion drinks itself when you are close to death.", "choices": [
        {"label": "1 potion for %d gold", "request": "buy", "arguments": [1]},
        {"label": "3 potions for %d gold", "request": "buy", "arguments": [3]},
        {"label": "Show me the crypt", "request": "visit_crypt", "arguments": []}]}]],
    PRICE,
    3 * PRICE
)

---@param player Entity
---@return boolean
local function is_at_the_stall(player)
    for _, near in ipairs(player:all_in_circle(player.x, player.y, REACH_M)) do
        if near.type == "merchant" then
            return player.hp > 0
        end
    end
    return false
end

sl.on_talk("merchant", function(merchant, player)
    merchant:call_to(player, "offer", OFFER)
end)

-- What a handler returns is the reason for refusing.
sl.on_request("buy", { "int" }, function(player, count)
    if not is_at_the_stall(player) then
        return "the merchant is too far away"
    elseif count < 1 or count > MAX_POTIONS - player.potions then
        return "you can carry up to " .. MAX_POTIONS .. " potions"
    elseif player.gold < count * PRICE then
        return "you need " .. count * PRICE .. " gold"
    end
    player.gold = player.gold - count * PRICE
    player.potions = player.potions + count
end)

sl.on_request("visit_crypt", {}, function(player)
    if not is_at_the_stall(player) then
        return "the merchant is too far away"
    elseif not player:teleport("crypt") then
        return "the crypt is full"
    end
end)
