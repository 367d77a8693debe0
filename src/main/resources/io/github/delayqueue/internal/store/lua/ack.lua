-- Needs: stamp receipt not_while_migrating end_attempt flight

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

-- The holder's versions are out of date if forget_version.lua has changed FLIGHT since the claim.
local function versions()
  local list = {}
  if token + 0 <= (call('HGET', META, 'forgotAt') or 0) + 0 then
    for i, value in ipairs(call('HMGET', FLIGHT, unpack(ids()))) do
      list[i] = value and parseFlight(value).version or ''
    end
    return list
  end
  for version in string.gmatch(ARGV[7], '(%d*),') do
    list[#list + 1] = version
  end
  return list
end

-- This first write is a delete, so a full server lets the script go on.
if call('ZREM', LEASES, token) == 0 then
  return reply({ held = false })
end
ackWholeLease(token, count, ids, versions, ARGV[6])
return recordedReply({ held = true })
