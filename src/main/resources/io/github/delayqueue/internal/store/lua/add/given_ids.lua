-- The ids that add_plain.lua was given.
local given = { cmsgpack.unpack(ARGV[8]) }
