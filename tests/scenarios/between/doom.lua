-- The first who is hit takes everyone with it.
sl.on_hit("doom", function(caster, target)
    for _, foe in ipairs(caster:foes_in_circle(caster.x, caster.y, 5)) do
        caster:damage(foe, 1000)
    end
    target:damage(caster, 1000)
end)
