-- Needs: hint score group tally

-- Gives ids their due times one by one, and sends one hint for them all.

local earliestScheduled, scheduledCount = math.huge, 0

local function expectAt(due)
  earliestScheduled, scheduledCount = math.min(earliestScheduled, due), scheduledCount + 1
end

local function schedule(id, due)
  if GROUPED then
    local score = call('ZSCORE', PENDING, id)
    reindex(id, AS_PENDING, score and dueOf(score), due)
  end
  call('ZADD', PENDING, due, id)
  expectAt(due)
end

local function hintScheduled()
  if GROUPED then
    renewTurns()
  else
    sendHint(earliestScheduled, scheduledCount)
  end
end

-- Takes ids out of PENDING with their payloads, and returns how many were there.
local function unschedule(ids)
  if GROUPED then
    for i, score in ipairs(call('ZMSCORE', PENDING, unpack(ids))) do
      reindex(ids[i], AS_PENDING, score and dueOf(score), nil)
    end
  end
  local count = call('ZREM', PENDING, unpack(ids))
  tallied('HDEL', PAYLOADS, unpack(ids))
  tallied('HDEL', PENDING_INFO, unpack(ids))
  return count
end

-- Gives the parked follow-ups of the ids their due times back.
local function unpark(ids)
  if anyIsParked() then
    for i, score in ipairs(call('ZMSCORE', PENDING, unpack(ids))) do
      local due, parked = dueOf(score or 0)
      if parked then
        schedule(ids[i], due)
      end
    end
  end
end
