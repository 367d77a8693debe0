-- Acks a whole lease that nothing else has touched: the usual case, which needs no look at each id.
-- KEYS     pending, meta, payloads, marks, flight, leases, receipt
-- ARGV[5]  the token
-- ARGV[6]  onwards: the ids
-- Returns  1 if the lease was still held, a hint, and a key found to have lost data

if call('ZREM', LEASES, ARGV[5]) == 0 then
  return unrecorded(0, false, false)
end
local lost = call('HDEL', FLIGHT, unpack(ARGV, 6)) < #ARGV - 5 and FLIGHT
unpark(ARGV, 6)
return recorded(1, hintScheduled(), lost)
