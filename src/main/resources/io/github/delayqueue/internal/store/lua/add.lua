-- Makes ids pending, in order.
-- ARGV[5]  the turn, as turn.lua reads it
-- ARGV[6]  what a repeat does to the due time: first, earliest or restart
-- ARGV[7]  under restart, the longest wait in ms, or empty
-- ARGV[8]  1 if versions are remembered
-- ARGV[9]  the shape: one byte per id, the sum of 1 if a time follows (else the last one holds), 2 if
--          a payload follows, 4 if a version follows, and 8 if the call has versions and names the id
--          more than once. due_time.lua describes a time. A version comes as a mark that holds nothing else
-- ARGV[10] the ids, and then what follows for each, packed. If it is empty, they are the next arguments
-- Reply    results: one character per id, 1 if it became pending, 2 if its version is stale, and else 0.
--          They stop short, and the rest must be sent again, if reading FLIGHT used up the byte budget
--          early: nothing was done, because the write before this one is not complete

local storedMarks = markCount > 0 and (movesDueTime or hasVersions)
  and call('HMGET', MARKS, unpack(values, 1, count))

-- Each id's byte of the shape, until its result replaces it.
local results = { byte(shape, 1, count) }
-- The adds that remain, or nil for all.
local others = count > 1 and storedMarks and not movesDueTime and takeNewerReports(results, storedMarks)

local scores = others and scoresOf(others) or call('ZMSCORE', PENDING, unpack(values, 1, count))
local newIds = {}

local function add(i, id, time, payload, version)
  local score = newDues[id] or scores[i]
  local due = not score and dueFor(time)

  if movesDueTime or version then
    local mark = newMarks[id] or scores[i] and storedMarks and storedMarks[i] or NO_MARK
    local attempts, pendingVersion, latest = readMark(mark)
    if version and isStale(i, id, version, pendingVersion) then
      return '2'
    end
    if movesDueTime then
      latest = latestDue(latest, score or due)
      due = due or dueAfterRepeat(score, dueFor(time), attempts, latest)
    end
    local newMark = formatMark(attempts, version or pendingVersion, latest)
    if newMark ~= mark then
      setMark(id, newMark)
    end
  end

  if due then
    setDue(id, due, rule == 'restart' and RESTARTED or not isQueueDelay(time) and CHOSEN)
  end
  if payload then
    setPayload(id, payload)
    hasNewPayload[id] = true
  end
  if score then
    return '0'
  end
  newIds[#newIds + 1] = id
  return '1'
end

local taken = others and others.taken or 0
for k = 1, others and #others or count do
  local i = k
  if others then
    i, position, lastTime = others[k].index, others[k].position, others[k].time
  end
  -- Most adds of a busy queue without versions bring a pending id a new payload and nothing else.
  if results[i] == ONLY_A_PAYLOAD and scores[i] and not movesDueTime then
    position = position + 1
    setPayload(values[i], values[position])
    results[i] = '0'
  else
    results[i] = add(i, values[i], readAdd(results[i]))
    if flightBytes > BYTE_BUDGET then
      count, taken = i, others and others[k].takenBefore or 0
      break
    end
  end
end

writeNewerReports(taken)
local changed = writeChanges() or taken > 0
-- Deletes come last: after one, a full server would let the add through.
if payloadCount > 0 then
  dropLeftovers(PAYLOADS, newIds, hasNewPayload)
end
if markCount > 0 then
  dropLeftovers(MARKS, newIds, newMarks)
end
if not changed then
  checkPrimary()
end
sendHint(earliestDue, memberArgs / 2)
if count == #shape then
  completeTurn()
end
return (changed and recordedReply or reply)({ results = table.concat(results, '', 1, count) })
