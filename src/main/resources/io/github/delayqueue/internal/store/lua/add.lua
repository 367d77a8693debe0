-- Needs: stamp add/count_write receipt add/turn due_time hint pending_info run_info group add/arguments add/changes
-- Needs: combine add/on_primary add/results add/rules add/sums add/reports

-- Makes ids pending, in order.
-- ARGV[5]  the turn, as turn.lua reads it
-- ARGV[6]  what a repeat does to the due time: first, earliest or restart
-- ARGV[7]  under restart, the longest wait in ms, or empty
-- ARGV[8]  1 if versions are remembered
-- ARGV[9]  1 if replicas must acknowledge the write
-- ARGV[10] the shape: one byte per id, the sum of 1 if a time follows (else the last one holds), 2 if
--          a payload follows, 4 if a version follows, and 8 if the call has versions and names the id
--          more than once. due_time.lua describes a time. A version comes as a value of PENDING_INFO
-- ARGV[11] the ids, and then what follows for each, packed. If it is empty, they are the next arguments
-- Reply    results: one character of add/results.lua per id. They stop short,
--          and the rest must be sent again, if what was read used up the byte budget
--          early: nothing was done, because the write before this one is not complete

if COUNTERS then
  readCounters()
end
local storedInfos = pendingInfoCount > 0 and (hasVersions or not hasShortWays)
  and call('HMGET', PENDING_INFO, unpack(values, 1, count))

-- Each id's byte of the shape, until its result replaces it.
local results = { byte(shape, 1, count) }
local scores
if COUNTERS then
  scores = not movesDueTime and countersIfAllPending()
end
local skipsScores = hasVersions and canSkipScores(storedInfos)
scores = scores or skipsScores and {} or call('ZMSCORE', PENDING, unpack(values, 1, count))
local newIds = {}

local function add(i, id, time, payload, version)
  local score = newDues[id] or scores[i]
  local due = not score and dueFor(time)

  if COUNTERS then
    local refusal = payload and addToCounter(i, id, payload, scores[i])
    if refusal then
      return refusal
    end
    newPayloads[id], payload = newPayloads[id] or payload, nil
  end

  if version or not hasShortWays then
    local info = newInfos[id] or scores[i] and storedInfos and storedInfos[i] or NO_PENDING_INFO
    local attempts, pendingVersion, latest = parsePendingInfo(info)
    if version and isStale(i, id, version, pendingVersion) then
      return STALE
    end
    local isNewer = not version or version > pendingVersion
    if score and (payload or version) and not (NEWER_ADD_REPLACES and isNewer) then
      local combined
      combined, version = combine(
        { id = id, payload = newPayloads[id] or scores[i] and true, version = pendingVersion },
        { payload = payload, version = version or '' })
      payload = payload and combined ~= true and combined
    end
    if movesDueTime then
      latest = latestDue(latest, score or due)
      due = due or dueAfterRepeat(score, dueFor(time), attempts, latest)
    end
    local newInfo = formatPendingInfo(attempts, version or pendingVersion, latest)
    if newInfo ~= info then
      setInfo(id, newInfo)
    end
  end

  if due then
    setDue(id, score, due, rule == 'restart' and RESTARTED or not isQueueDelay(time) and CHOSEN)
  end
  if payload then
    setPayload(id, payload)
    newPayloads[id] = payload
  end
  if score then
    return MERGED
  end
  newIds[#newIds + 1] = id
  return ADDED
end

-- Most adds of a busy queue bring a pending id a new payload, perhaps a higher version, and nothing else.
for i = 1, count do
  local flags = results[i]
  if flags == ONLY_A_PAYLOAD and scores[i] and hasShortWays then
    position, results[i] = position + 1, MERGED
    if COUNTERS then
      results[i] = addToCounter(i, values[i], values[position], true) or MERGED
    else
      setPayload(values[i], values[position])
    end
  elseif flags ~= MERGED and not (flags == PAYLOAD_AND_VERSION and storedInfos and hasShortWays
    and takeReports(i, results, scores, storedInfos)) then
    if skipsScores then
      scores[i] = call('ZSCORE', PENDING, values[i])
    end
    results[i] = add(i, values[i], readAdd(flags))
  end
  if bytesRead > BYTE_BUDGET then
    count = i
    break
  end
end

addMissingReports(results)
local changed = writeChanges()
-- Deletes come last: after one, a full server would let the add through.
if payloadCount > 0 then
  dropLeftovers(PAYLOADS, newIds, newPayloads)
end
if pendingInfoCount > 0 then
  dropLeftovers(PENDING_INFO, newIds, newInfos)
end
if not changed then
  checkPrimary()
end
if GROUPED then
  renewTurns()
else
  sendHint(earliestDue, memberArgs / 2)
end
if count == #shape then
  completeTurn()
end
return (changed and recordedReply or reply)({ results = table.concat(results, '', 1, count) })
