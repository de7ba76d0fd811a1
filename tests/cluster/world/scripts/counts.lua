sl.on_login(function(player) player.logins = player.logins + 1 end)
sl.on_enter("field", function(player)
    player.entries = player.entries + 1
    if player.name == "Pest" then player:teleport("town") end
end)

sl.on_request("charge", {}, function(player)
    player.combo = 7
    player:apply(player, "blessed")
    player:after(3000, "bell")
    player:call_self("charged", "")
end)
sl.on_timer("bell", function(player) player:call_self("bell", "") end)
