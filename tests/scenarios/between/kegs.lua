-- A keg bursts when it dies. Monsters from the table are no foes of each other, so it is the one
-- who lit the first that deals the damage.
sl.on_death("keg", function(keg, killer)
    for _, foe in ipairs(killer:foes_in_circle(keg.x, keg.y, 5)) do
        killer:damage(foe, 10)
    end
    for _, foe in ipairs(keg:foes_in_circle(keg.x, keg.y, 5)) do
        keg:damage(foe, 10)
    end
end)
