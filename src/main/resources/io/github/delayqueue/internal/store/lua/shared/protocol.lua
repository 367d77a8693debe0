-- Opens every script. Linker.java turns each key's name into KEYS[n], and `call` into redis.call.
-- ARGV[1]  a test's time in epoch ms, or empty for the server's clock
-- ARGV[2]  the stamp that the meta key must hold, or empty to read a queue that has none
-- ARGV[3]  the channel for hints, or empty
-- ARGV[4]  the call's serial number, if the script keeps a receipt
-- ARGV[5]  onwards: the script's own arguments

-- Any step may set these, and every reply carries them: the microseconds until a new head is due,
-- and the name of a key that has lost data.
local hint, lostKey = false, false

-- The reply of every script. Its last file lists the names of the fields. An empty list is a reply
-- with nothing to say.
local function reply(fields)
  return cmsgpack.pack({ ARGV[4], hint, lostKey, fields })
end

-- Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format('%.0f', number)
end
