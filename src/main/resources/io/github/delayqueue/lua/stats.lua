-- Counts, with no scan.
-- KEYS     pending, meta, payloads, marks, flight, leases, dead
-- ARGV[4]  the offset in ms
-- Returns  {pending, due, in flight, dead, ms that the oldest due id is overdue, 1 if paused}

local cutoff = now() - ARGV[4]
local due = call('ZCOUNT', PENDING, '-inf', cutoff) + call('ZCOUNT', PENDING, FIRST_PARKED, cutoff * PARK)

local oldest = cutoff
for _, from in ipairs({ '-inf', FIRST_PARKED }) do
  local score = call('ZRANGE', PENDING, from, '+inf', 'BYSCORE', 'LIMIT', '0', '1', 'WITHSCORES')[2]
  oldest = math.min(oldest, (dueOf(score or cutoff)))
end

return { call('ZCARD', PENDING), due, call('HLEN', FLIGHT), call('ZCARD', DEAD),
  math.min(2 ^ 53, cutoff - oldest), call('HEXISTS', META, 'paused') }
