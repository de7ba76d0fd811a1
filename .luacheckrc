-- Scripts run on Lua 5.4 with one more global, and may not set any.
std = "lua54"
read_globals = { "sl" }
max_line_length = 100

-- Annotations for editors: they declare that global, with functions that do nothing.
files["server/script/sightline.lua"] = { globals = { "sl" }, unused_args = false, unused = false }
