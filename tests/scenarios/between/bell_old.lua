sl.on_request("ring", { "int" }, function(player, ms)
    player:after(ms, "bell")
end)

sl.on_timer("bell", function(player)
    player:call_self("bell", "old")
end)
