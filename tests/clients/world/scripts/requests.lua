-- Sets a property of every type, so that a client sees its own request come back.
local TYPES = { "int", "float", "bool", "text" }
sl.on_request("become", TYPES, function(player, count, mana, flagged, title)
    player.gold = count
    player.rage = -3
    player.mana = mana
    player.flagged = flagged
    player.title = title
    player:call_all("became", title)
end)
