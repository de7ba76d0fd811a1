sl.on_death("keg", function(keg, killer)
    keg:call_others("fell", killer and killer.name or "nobody")
end)
