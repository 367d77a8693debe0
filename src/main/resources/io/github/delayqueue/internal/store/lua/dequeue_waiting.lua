-- Hands out due attempts that wait apart from their follow-ups, and extra runs. Its arguments and its reply
-- are those of dequeue.lua.

local stopped = mode ~= 'peek' and replyIfStopped()
if stopped then
  return stopped
end

local isWaiting, skip = true, 0
if probePlace then
  isWaiting, skip = placeProbe()
end
local leases = isWaiting and call('ZRANGE', WAITING, '-inf', digits(time - offset), 'BYSCORE', 'LIMIT', skip, batchSize) or {}

local found, bytes, hasMerged = {}, 0, false
for _, lease in ipairs(leases) do
  local token, id = splitLease(lease)
  bytes = bytes + call('HSTRLEN', FLIGHT, id)
  if bytes > BYTE_BUDGET and lease ~= leases[1] then
    break
  end
  local value = call('HGET', FLIGHT, id)
  local held = value and readFlight(value)
  local pendingDue = held and held.isExtra and dueOf(call('ZSCORE', PENDING, id) or math.huge)
  if not held or held.token ~= token then
    -- The first release has merged it with its follow-up.
    call('ZREM', WAITING, lease)
  elseif held.onFailure == REMOVED then
    dropWaiting(lease)
  elseif pendingDue and pendingDue <= time - offset then
    dropWaiting(lease)
    mergeExtraRun(id, held, pendingDue)
    hasMerged = true
  else
    held.id, held.markedDue, held.due = id, held.due, call('ZSCORE', WAITING, lease) + 0
    found[#found + 1] = held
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
local batch = { count = #found, ids = {}, rows = {}, attempts = {}, versions = {}, payloads = {}, extras = {}, noteNames = {} }
for i, held in ipairs(found) do
  batch.ids[i], batch.rows[2 * i - 1], batch.rows[2 * i] = held.id, held.id, digits(held.due)
  batch.attempts[i], batch.versions[i], batch.payloads[i] = held.attempt + 1, held.version, held.payload
  batch.extras[i], batch.noteNames[i] = held.isExtra, noteName(held.id, held)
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
    -- If its wait was cut short, the mark of its series follows it to the new due time.
    local note = found[i].due ~= found[i].markedDue and readNote(batch.noteNames[i])
    if note and belongsToSeries(note, found[i].markedDue) then
      note.series = digits(found[i].due)
      writeNote(batch.noteNames[i], note)
    end
  end
  if mode == 'poll' then
    call('HDEL', FLIGHT, unpack(batch.ids))
    unpark(batch.ids)
    hintScheduled()
  end
end)
