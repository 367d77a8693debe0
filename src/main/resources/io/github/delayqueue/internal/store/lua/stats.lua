-- Needs: stamp claim clock health lease score

-- Counts, with no scan.
-- ARGV[5]  the offset in ms
-- Reply    pending, due, inFlight, waiting, dead, paused and lastError. Also, in ms before now: overdue, when
--          the oldest due id fell due; held, when the oldest id in flight was claimed; and failingSince,
--          failed, acked and lastErrorAt, each only if there was such a time

local cutoff = now() - ARGV[5]

local function age(time)
  return time and math.floor(math.max(0, math.min(2 ^ 53, now() - time)))
end

local oldest = cutoff
for _, range in ipairs({ { PENDING, '-inf' }, { PENDING, FIRST_PARKED }, { WAITING, '-inf' } }) do
  local score = call('ZRANGE', range[1], range[2], '+inf', 'BYSCORE', 'LIMIT', '0', '1', 'WITHSCORES')[2]
  oldest = math.min(oldest, (dueOf(score or cutoff)))
end

local inFlight = call('HLEN', FLIGHT) - call('ZCARD', WAITING)
-- When the first release merges an attempt with its follow-up, it leaves it at the head of WAITING.
for _, lease in ipairs(call('ZRANGE', WAITING, '0', '199')) do
  inFlight = inFlight + (call('ZSCORE', LEASES, lease) and 0 or 1)
end
inFlight = math.max(0, inFlight)
local oldestToken = math.huge
if inFlight > 0 then
  oldestToken = oldestClaim() or oldestToken
  -- CLAIMS lacks the leases of the first release, and those of single ids that outlast their batch.
  for _, lease in ipairs(call('ZRANGE', LEASES, '0', '19')) do
    if not call('ZSCORE', WAITING, lease) then
      oldestToken = math.min(oldestToken, splitLease(lease) + 0)
    end
  end
end

local paused, failing, ackedAt, lastError = unpack(call('HMGET', META, 'paused', 'failing', 'ackedAt', 'lastError'))
local failingSince, failedAt = readFailing(failing)
local lastErrorAt, reason = string.match(lastError or '', '^(%S+) (.*)$')

local pending, waiting = call('ZCARD', PENDING), call('HLEN', FLIGHT) - inFlight
local due = call('ZCOUNT', PENDING, '-inf', cutoff) + call('ZCOUNT', PENDING, FIRST_PARKED, cutoff * PARK)
if COUNTERS then
  -- Here every attempt that has come back waits apart.
  pending, due, waiting = pending + waiting, due + call('ZCOUNT', WAITING, '-inf', cutoff), 0
end
local overdue = cutoff - oldest
if GROUPED then
  -- The time that ids have waited for the limits of their groups is not the consumers' fault.
  local needsConsumer = call('ZCOUNT', GROUP_TURNS, '-inf', cutoff) + call('ZCOUNT', LEASES, '-inf', digits(now())) > 0
  overdue = needsConsumer and math.min(overdue, age(tonumber(call('HGET', META, 'caughtUpAt'))) or overdue) or 0
end

return reply({
  pending = pending,
  due = due,
  inFlight = inFlight,
  waiting = waiting,
  dead = call('ZCARD', DEAD),
  overdue = math.floor(math.min(2 ^ 53, overdue)),
  held = age(math.floor(oldestToken / 1000)),
  paused = paused ~= false,
  failingSince = age(failingSince),
  failed = age(failedAt),
  acked = age(ackedAt),
  lastErrorAt = age(lastErrorAt),
  lastError = reason,
})
