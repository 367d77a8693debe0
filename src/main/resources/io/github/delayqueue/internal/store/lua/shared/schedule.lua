-- Needs: hint score

-- Gives ids their due times one by one, and sends one hint for them all.

local earliestScheduled, scheduledCount = math.huge, 0

local function expectAt(due)
  earliestScheduled, scheduledCount = math.min(earliestScheduled, due), scheduledCount + 1
end

local function schedule(id, due)
  call('ZADD', PENDING, due, id)
  expectAt(due)
end

local function hintScheduled()
  sendHint(earliestScheduled, scheduledCount)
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
