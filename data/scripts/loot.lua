-- A monster's killer earns gold, and a player who is close to death drinks a potion.

local HP_PER_GOLD = 30
local POTION_HP = 50

sl.on_death("*", function(dead, killer)
    if dead.kind == "monster" and killer and killer.kind == "player" then
        killer.gold = killer.gold + dead.max_hp // HP_PER_GOLD
    end
end)

sl.on_damage("player", function(player)
    if player.potions > 0 and player.hp > 0 and player.hp <= player.max_hp / 4 then
        player.potions = player.potions - 1
        player:heal(player, POTION_HP)
    end
end)
