local PRICE = 3

sl.on_talk("pedlar", function(pedlar, player)
    local choice = [[{"label": "<b>Two</b> charms", "request": "buy", "arguments": [2]}]]
    pedlar:call_to(player, "offer", '{"title": "Charms", "choices": [' .. choice .. "]}")
end)

sl.on_request("buy", { "int" }, function(player, count)
    if player.coins < count * PRICE then
        return "too few coins"
    end
    player.coins = player.coins - count * PRICE
    player.charms = player.charms + count
end)

sl.on_request("retitle", { "text" }, function(player, title)
    player.title = title
end)
