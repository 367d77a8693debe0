-- Needs: stamp combine entry flight read_id

-- Looks up the newest payload of ids that are pending or in flight.
-- ARGV[5]  onwards: the ids
-- Reply    entries: an entry or false, for as many of the ids as fit the byte budget

local anyInFlight, entries, bytes = call('HLEN', FLIGHT) > 0, {}, 0
for at = 5, #ARGV do
  local id, held, size = ARGV[at], false, 0
  if anyInFlight then
    held, size = readHeld(id)
  end
  local pending = readPending(id)
  local payload = pending and pending.payload
  held = held and held.onFailure ~= REMOVED and held
  if held then
    payload = combine(held, pending)
  end
  payload = payloadOf({ id = id, payload = payload }) or false
  -- The entry is that of the run whose payload it shows.
  if held and not (pending and replaces(pending, held)) then
    entries[at - 4] = heldEntry(id, held, payload)
  else
    entries[at - 4] = pending and pendingEntry(pending, payload) or false
  end
  bytes = bytes + size + #(payload or '')
  if bytes >= BYTE_BUDGET then
    break
  end
end
return reply({ entries = entries })
