-- Needs: stamp claim clock group score lock/value

-- Reads what explains a queue's state, beyond the counts of stats.lua.
-- ARGV[5]  the offset in ms
-- ARGV[6]  onwards: times in ms from now, in rising order
-- Reply    time; dueBy: how many ids are due by each of those times, and then all; waiting: the waiting
--          attempts; liveLeases; remembered: the count of versions; and the holder of the oldest claim.
--          Also these times in epoch ms, each only if there is one: lockedUntil, limitedUntil, limitUsedAt,
--          takenAt (the last batch), heldSince (the oldest claim) and expiredAt (the oldest expired lease).
--          readyGroups: the groups that a consumer could serve now; limitedGroups: those at one of their limits;
--          import: the mark of mark_import.lua

local time, dueBy = now(), {}
for i = 6, #ARGV do
  local cutoff = time - ARGV[5] + ARGV[i]
  dueBy[i - 5] = call('ZCOUNT', PENDING, '-inf', cutoff) + call('ZCOUNT', PENDING, FIRST_PARKED, cutoff * PARK)
    + call('ZCOUNT', WAITING, '-inf', cutoff)
end
local waiting = call('ZCARD', WAITING)
dueBy[#dueBy + 1] = call('ZCARD', PENDING) + waiting

-- A waiting attempt has a lease too, but no holder.
local function heldLeases(from, to)
  local leases, expiries = call('ZRANGE', LEASES, from, to, 'BYSCORE', 'LIMIT', '0', '500', 'WITHSCORES'), {}
  for i = 1, #leases, 2 do
    expiries[#expiries + 1] = not call('ZSCORE', WAITING, leases[i]) and leases[i + 1] + 0 or nil
  end
  return expiries
end

local lockedUntil, refusal = readLock()
if refusal then
  return refusal
end
local readyGroups, limitedGroups = 0, 0
if GROUPED then
  local cutoff = digits(time - ARGV[5])
  readyGroups = call('ZCOUNT', GROUP_TURNS, '-inf', cutoff)
  limitedGroups = call('ZCOUNT', GROUP_TURNS, BLOCKED, BLOCKED) + call('ZCOUNT', GROUP_RATES, '(' .. cutoff, '+inf')
end
local limitedUntil, emptyAt, token, import = unpack(call('HMGET', META, 'limitedUntil', 'emptyAt', 'token', 'import'))
local oldest = oldestClaim()
return reply({
  time = time,
  dueBy = dueBy,
  waiting = waiting,
  liveLeases = #heldLeases('(' .. digits(time), '+inf'),
  remembered = call('HLEN', VERSIONS),
  readyGroups = readyGroups,
  limitedGroups = limitedGroups,
  import = import,
  holder = oldest and holderOf(digits(oldest)),
  lockedUntil = lockedUntil and math.min(2 ^ 53, lockedUntil + 0),
  limitedUntil = tonumber(limitedUntil),
  limitUsedAt = emptyAt and math.floor(emptyAt / 1000),
  takenAt = token and math.floor(token / 1000),
  heldSince = oldest and math.floor(oldest / 1000),
  expiredAt = heldLeases('-inf', digits(time))[1],
})
