-- Needs: stamp receipt when_full not_while_migrating flight lease order read_id restore run_info schedule wait
-- Needs: dequeue/attempts dequeue/gate dequeue/probe dequeue/rate_limit dequeue/request dequeue/split dequeue/take
-- Needs: dequeue/runs

-- Hands out due attempts that wait apart from their follow-ups, and extra runs. Its arguments and its reply
-- are those of dequeue.lua.

local isWaiting, skip = true, 0
if probePlace then
  isWaiting, skip = placeProbe()
end
local leases = isWaiting
  and call('ZRANGE', WAITING, '-inf', digits(time - offset), 'BYSCORE', 'LIMIT', skip, batchSize) or {}

local found, bytes, hasMerged = {}, 0, false
for _, lease in ipairs(leases) do
  local token, id = splitLease(lease)
  bytes = bytes + call('HSTRLEN', FLIGHT, id)
  if bytes > BYTE_BUDGET and lease ~= leases[1] then
    break
  end
  local held = readHeld(id)
  local pending = held and held.isExtra and readPending(id)
  if not held or held.token ~= token then
    -- The first release has merged it with its follow-up.
    call('ZREM', WAITING, lease)
  elseif held.onFailure == REMOVED then
    dropWaiting(lease)
  elseif pending and pending.due <= time - offset then
    dropWaiting(lease)
    mergeExtraRun(id, held, pending)
    hasMerged = true
  else
    found[#found + 1] = waitingRun(id, held, waitsUntil(id, held))
  end
end
hintScheduled()
-- An entry that has merged may be due before those that were found.
if #found == 0 or hasMerged then
  return reply({ status = 'again' })
end

-- WAITING has its ties in the order of their tokens, and a batch in that of their ids.
table.sort(found, function(a, b)
  return a.due < b.due or a.due == b.due and precedes(a.id, b.id)
end)
local batch = batchOf(found)

local rateWait = rate > 0 and mode ~= 'peek' and limitByRate(batch)
if rateWait then
  return waitFor(rateWait)
end
readEarlierTries(batch)
if mode ~= 'poll' then
  limitByAttempts(batch)
end

return handOut(batch, call('HLEN', FLIGHT), function()
  for i = 1, batch.count do
    takeWaiting(found[i])
  end
  if mode == 'poll' then
    call('HDEL', FLIGHT, unpack(batch.ids))
    unpark(batch.ids)
    hintScheduled()
  end
end)
