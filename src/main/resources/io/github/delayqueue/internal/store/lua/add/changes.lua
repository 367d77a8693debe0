-- Needs: run_info score size stamp tally group add/arguments

-- Collects what the adds change, so that each key gets one command.

-- By id: the due time, the PENDING_INFO and the payload that this call has given it so far. The short ways record no
-- payload here, and on a counter queue it only matters whether there is one.
local newDues, newInfos, newPayloads = {}, {}, {}
-- The arguments of ZADD and of the two HSETs.
local members, infoFields, payloadFields = {}, hasVersions and sizedForAll() or {}, sizedForAll()
local memberArgs, infoArgs, payloadArgs = 0, 0, 0
local earliestDue, usualSize, hasUnusualSize = math.huge, math.min(largest, LARGE_BYTES), false

-- By id: the rule, as RUN_INFO names it, that gave it its due time.
local dueRules = {}
-- The pending ids that have got another due time, and by id the time that they had.
local movedIds, oldDues = {}, {}

-- The `score` is nil or false for an id that is not pending.
local function setDue(id, score, due, dueRule)
  local oldDue = score and dueOf(score)
  if GROUPED then
    reindex(id, AS_PENDING, oldDue, due)
  end
  if oldDue ~= due + 0 then
    dueRules[id] = dueRule or nil
    if oldDue and not oldDues[id] then
      movedIds[#movedIds + 1], oldDues[id] = id, oldDue
    end
  end
  newDues[id], earliestDue = due, math.min(earliestDue, due)
  members[memberArgs + 1], members[memberArgs + 2], memberArgs = due, id, memberArgs + 2
end

local function setInfo(id, info)
  newInfos[id] = info
  infoFields[infoArgs + 1], infoFields[infoArgs + 2], infoArgs = id, info, infoArgs + 2
end

local function setPayload(id, payload)
  payloadFields[payloadArgs + 1], payloadFields[payloadArgs + 2], payloadArgs = id, payload, payloadArgs + 2
  if #payload > usualSize then
    hasUnusualSize = true
  end
end

-- Returns whether there was anything to write.
local function writeChanges()
  if payloadArgs > 0 then
    tallied('HSET', PAYLOADS, unpack(payloadFields, 1, payloadArgs))
  end
  for i = 2, hasUnusualSize and payloadArgs or 0, 2 do
    recordSize(payloadFields[i - 1], #payloadFields[i])
  end
  if infoArgs > 0 then
    tallied('HSET', PENDING_INFO, unpack(infoFields, 1, infoArgs))
  end
  if memberArgs > 0 then
    call('ZADD', PENDING, unpack(members))
  end
  if #movedIds > 0 and call('EXISTS', RUN_INFO) == 1 then
    dropSeriesMarks(movedIds, oldDues)
  end
  if next(dueRules) and call('HLEN', FLIGHT) > 0 then
    for id, dueRule in pairs(dueRules) do
      recordFollowUpRule(id, dueRule, newDues[id])
    end
  end
  return payloadArgs + infoArgs + memberArgs > 0
end

-- A bare ZREM leaves an id's payload and PENDING_INFO behind, and a new entry must not inherit them.
local function dropLeftovers(key, newIds, written)
  local leftovers = {}
  for _, id in ipairs(newIds) do
    if not written[id] then
      leftovers[#leftovers + 1] = id
    end
  end
  if #leftovers > 0 then
    tallied('HDEL', key, unpack(leftovers))
  end
end
