-- Needs: group dequeue/request

-- Whose turn it is, within the limits of the groups. A `lane` is one group during one dequeue.
-- ARGV[19]  the most ids of a group in flight, or 0
-- ARGV[20]  the most ids of a group per second, or 0

local mostInFlight, groupRate = ARGV[19] + 0, ARGV[20] + 0
-- A rate needs fractions of a millisecond.
local cutoff = timeMicros / 1000 - offset

local lastInLine

local function endOfLine()
  lastInLine = 1 + (lastInLine
    or call('ZRANGE', GROUP_TURNS, FIRST_ASLEEP - 1, '-inf', 'BYSCORE', 'REV', 'LIMIT', '0', '1', 'WITHSCORES')[2]
    or 2 * FIRST_ASLEEP)
  return lastInLine
end

-- Puts groups in line that have slept long enough. It takes more than a batch can serve, so that no group has a
-- second turn while another still waits for its first.
local function wakeGroups()
  local members = {}
  for i, group in ipairs(call('ZRANGE', GROUP_TURNS, FIRST_ASLEEP, cutoff, 'BYSCORE', 'LIMIT', '0', batchSize + 100)) do
    members[2 * i - 1], members[2 * i] = endOfLine(), group
  end
  if #members > 0 then
    call('ZADD', GROUP_TURNS, unpack(members))
  end
end

-- A lane has so many `slots` for ids in flight, and so many `tokens` in a bucket like that of rate_limit.lua.
local function laneOf(group)
  local lane = { group = group, taken = 0, slots = math.huge, tokens = math.huge }
  if mostInFlight > 0 then
    -- This counts exactly as far as one batch can tell, and needs no command that the other scripts do not.
    local from, to = membersOf(group)
    local skipped = math.max(0, mostInFlight - batchSize - 1)
    local counted = call('ZRANGE', GROUP_HELD, from, to, 'BYLEX', 'LIMIT', skipped, mostInFlight - skipped)
    lane.slots = mostInFlight - skipped - #counted
  end
  if groupRate > 0 then
    local allowedAt = call('ZSCORE', GROUP_RATES, group) or -math.huge
    lane.tokens = math.min(math.max(1, groupRate / 10), 1 + (cutoff - allowedAt) * groupRate / 1000)
  end
  return lane
end

-- The groups at the front of the line.
local function nextLanes()
  local lanes = call('ZRANGE', GROUP_TURNS, '-inf', FIRST_ASLEEP - 1, 'BYSCORE', 'LIMIT', '0', batchSize)
  for i, group in ipairs(lanes) do
    lanes[i] = laneOf(group)
  end
  return lanes
end

-- Gives a group its next state, after `lane.taken` of its ids have been handed out.
local function endTurn(lane)
  if groupRate > 0 and lane.taken > 0 then
    call('ZADD', GROUP_RATES, cutoff + (1 + lane.taken - lane.tokens) * 1000 / groupRate, lane.group)
  end
  local wakeTime = wakeTimeOf(lane.group)
  if not wakeTime then
    call('ZREM', GROUP_TURNS, lane.group)
  else
    local score = lane.taken >= lane.slots and BLOCKED or wakeTime > cutoff and wakeTime or endOfLine()
    call('ZADD', GROUP_TURNS, score, lane.group)
  end
end

-- A bucket is full again within a second, and then the same as none.
local function forgetRates()
  if groupRate > 0 then
    local full = math.min(batchSize + 100, call('ZCOUNT', GROUP_RATES, '-inf', cutoff - 1000))
    if full > 0 then
      call('ZREMRANGEBYRANK', GROUP_RATES, '0', full - 1)
    end
    call('PEXPIRE', GROUP_RATES, '60000')
  end
end

-- Records that consumers have taken all that the limits allow, by which stats.lua tells a limit from a backlog.
local function recordIfCaughtUp()
  if mostInFlight + groupRate > 0 and call('ZCOUNT', GROUP_TURNS, '-inf', cutoff) == 0 then
    call('HSET', META, 'caughtUpAt', digits(time))
  end
end
