-- Takes ids out of the queue. One in flight stays with its holder, but will not come back.
-- KEYS     pending, meta, payloads, marks, flight, receipt
-- ARGV[5]  onwards: the ids, each once
-- Returns  how many were pending, or in flight and not yet removed

local onlyInFlight = 0
if call('HLEN', FLIGHT) > 0 then
  for i, value in ipairs(call('HMGET', FLIGHT, unpack(ARGV, 5))) do
    local id, held = ARGV[4 + i], value and readFlight(value)
    if held and held.fate ~= 'x' then
      if not call('ZSCORE', PENDING, id) then
        onlyInFlight = onlyInFlight + 1
      end
      call('HSET', FLIGHT, id, held.token .. ' 0 0 x ' .. held.version .. ' ')
    end
  end
end

local pending = call('ZREM', PENDING, unpack(ARGV, 5))
if payloadCount > 0 then
  tallied('HDEL', PAYLOADS, unpack(ARGV, 5))
end
if markCount > 0 then
  tallied('HDEL', MARKS, unpack(ARGV, 5))
end
return recorded(pending + onlyInFlight)
