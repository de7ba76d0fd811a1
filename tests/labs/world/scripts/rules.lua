sl.on_hit("bolt", function(caster, target)
    caster.title = "the bane of " .. target.name
    target:call_all("sizzle", "hot")
end)

sl.on_death("wolf", function(_, killer)
    if killer then
        killer.kills = killer.kills + 1
    end
end)
