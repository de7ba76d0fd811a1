sl.on_hit("drain", function(caster, target)
    caster:damage(target, 7)
end)
