sl.on_spawn("boar", function(boar)
    boar.max_hp = boar.max_hp * 2
    boar.hp = boar.max_hp
end)

sl.on_damage("boar", function(boar)
    boar.look = 9
end)
