sl.on_timer("bell", function(player)
    player:call_self("bell", "broken")
end)

error("this one does not load")
