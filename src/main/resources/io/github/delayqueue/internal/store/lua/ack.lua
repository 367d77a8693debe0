-- Acks a whole lease that nothing else has touched: the usual case, which needs no look at each id.
-- ARGV[5]  the token
-- ARGV[6]  for how many ms to remember versions, or 0
-- ARGV[7]  if they are remembered, each id's version or nothing, followed by a comma
-- ARGV[8]  how many ids there are
-- ARGV[9]  the ids, packed, so that they become Lua strings only if a step needs them
-- Reply    held: whether the lease was still held

local token, count, unpacked = ARGV[5], ARGV[8] + 0, nil

local function ids()
  unpacked = unpacked or { cmsgpack.unpack(ARGV[9]) }
  return unpacked
end

-- This first write is a delete, so a full server lets the script go on.
if call('ZREM', LEASES, token) == 0 then
  return reply({ held = false })
end
-- With one worker thread this lease is all that is in flight, and dropping the keys is much cheaper.
-- They hold one batch, so UNLINK would spend more on waking its thread than it saves.
if call('HLEN', FLIGHT) == count and call('EXISTS', LEASES) == 0 then
  call('DEL', FLIGHT, CLAIMS)
else
  dropClaim(token)
  lostKey = call('HDEL', FLIGHT, unpack(ids())) < count and FLIGHT
end
if call('EXISTS', NOTES) == 1 then
  call('HDEL', NOTES, unpack(ids()))
end
if ARGV[6] ~= '0' then
  local versions = {}
  for version in string.gmatch(ARGV[7], '(%d*),') do
    versions[#versions + 1] = version
  end
  remember(ids(), versions, count, ARGV[6])
end
recordSuccess()
if anyIsParked() then
  unpark(ids())
  hintScheduled()
end
return recordedReply({ held = true })
