-- Needs: stamp budget combine entry flight read_id

-- Looks up the newest payload of ids that are pending or in flight.
-- ARGV[5]  onwards: the ids
-- Reply    entries: an entry or false, for as many of the ids as fit the byte budget

local payloads, bytes = readWithin(BYTE_BUDGET, PAYLOADS, ARGV, 5, #ARGV)
local scores = call('ZMSCORE', PENDING, unpack(ARGV, 5, 4 + #payloads))
local infos = call('HMGET', PENDING_INFO, unpack(ARGV, 5, 4 + #payloads))
local anyInFlight, entries = call('HLEN', FLIGHT) > 0, {}

for i = 1, #payloads do
  local id, held, size = ARGV[4 + i], false, 0
  if anyInFlight then
    held, size = readHeld(id)
  end
  local pending = pendingRun(id, scores[i], infos[i], payloads[i])
  -- The entry is that of the attempt, unless the pending one replaces it.
  if held and held.onFailure ~= REMOVED and not (pending and replaces(pending, held)) then
    entries[i] = heldEntry(id, held, (combine(held, pending)))
  else
    entries[i] = pending and pendingEntry(pending, pending.payload) or false
  end
  bytes = bytes + size
  if held and bytes > BYTE_BUDGET then
    break
  end
end
return reply({ entries = entries })
