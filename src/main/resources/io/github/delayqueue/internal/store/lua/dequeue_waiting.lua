-- Hands out due attempts that wait apart from their follow-ups. Its arguments and its reply are those of
-- dequeue.lua.

local stopped = mode ~= 'peek' and replyIfStopped()
if stopped then
  return stopped
end

local isWaiting, skip = true, 0
if probePlace then
  isWaiting, skip = placeProbe()
end
local leases = isWaiting and call('ZRANGE', WAITING, '-inf', digits(time - offset), 'BYSCORE', 'LIMIT', skip, batchSize) or {}

local found, bytes = {}, 0
for _, lease in ipairs(leases) do
  local token, id = splitLease(lease)
  bytes = bytes + call('HSTRLEN', FLIGHT, id)
  if bytes > BYTE_BUDGET and lease ~= leases[1] then
    break
  end
  local value = call('HGET', FLIGHT, id)
  local held = value and readFlight(value)
  if not held or held.token ~= token then
    -- The first release has merged it with its follow-up.
    call('ZREM', WAITING, lease)
  elseif held.onFailure == REMOVED then
    dropWaiting(lease)
  else
    held.id, held.due = id, call('ZSCORE', WAITING, lease) + 0
    found[#found + 1] = held
  end
end
hintScheduled()
if #found == 0 then
  return reply({ status = 'again' })
end

-- WAITING has its ties in the order of their tokens, and a batch in that of their ids.
table.sort(found, function(a, b)
  return a.due < b.due or a.due == b.due and precedes(a.id, b.id)
end)
local batch = { count = #found, ids = {}, rows = {}, attempts = {}, versions = {}, payloads = {} }
for i, held in ipairs(found) do
  batch.ids[i], batch.rows[2 * i - 1], batch.rows[2 * i] = held.id, held.id, digits(held.due)
  batch.attempts[i], batch.versions[i], batch.payloads[i] = held.attempt + 1, held.version, held.payload
end

local rateWait = rate > 0 and mode ~= 'peek' and limitByRate(batch)
if rateWait then
  return waitFor(rateWait)
end
readNotes(batch)
if mode ~= 'poll' then
  limitByAttempts(batch)
end

return handOut(batch, call('HLEN', FLIGHT), function()
  for i = 1, batch.count do
    local lease = ownLease(found[i].token, found[i].id)
    call('ZREM', WAITING, lease)
    call('ZREM', LEASES, lease)
  end
  if mode == 'poll' then
    call('HDEL', FLIGHT, unpack(batch.ids))
    unpark(batch.ids)
    hintScheduled()
  end
end)
