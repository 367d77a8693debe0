-- Looks up the newest payload of ids that are pending or in flight.
-- ARGV[5]  onwards: the ids
-- Reply    entries: an entry or false, for as many of the ids as fit the byte budget

local payloads, bytes = readWithin(BYTE_BUDGET, PAYLOADS, ARGV, 5, #ARGV)
local scores = call('ZMSCORE', PENDING, unpack(ARGV, 5, 4 + #payloads))
local marks = call('HMGET', MARKS, unpack(ARGV, 5, 4 + #payloads))
local anyInFlight, entries = call('HLEN', FLIGHT) > 0, {}

for i, payload in ipairs(payloads) do
  local id = ARGV[4 + i]
  -- A pending payload is always newer than the one in flight.
  local value = anyInFlight and not (scores[i] and payload) and call('HGET', FLIGHT, id)
  local held = value and readFlight(value)
  if held and held.onFailure ~= REMOVED and (held.payload or not scores[i]) then
    local waits = call('ZSCORE', WAITING, ownLease(held.token, id))
    entries[i] = entryOf(noteName(id, held), waits or held.due, held.attempt + (waits and 1 or 0), held.version, held.payload)
  else
    entries[i] = scores[i] and pendingEntry(id, scores[i], marks[i], payload)
  end
  bytes = bytes + (value and #value or 0)
  if value and bytes > BYTE_BUDGET then
    break
  end
end
return reply({ entries = entries })
