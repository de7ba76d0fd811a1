sl.on_damage("player", function(player, source)
    player:damage(source, 1)
end)
