-- Makes a lease last longer, never shorter.
-- KEYS     pending, meta, payloads, marks, flight, leases
-- ARGV[4]  the token
-- ARGV[5]  the ms from now that it should last
-- ARGV[6]  onwards: the ids to extend on their own; with none, the whole lease
-- Returns  1 if all that was asked for was still held

local token, expiry = ARGV[4], digits(now() + ARGV[5])

if #ARGV == 5 then
  call('ZADD', LEASES, 'XX', 'GT', expiry, token)
  return call('ZSCORE', LEASES, token) and 1 or 0
end

local all = 1
for i, value in ipairs(call('HMGET', FLIGHT, unpack(ARGV, 6))) do
  local id = ARGV[5 + i]
  if value and string.match(value, '^%d+') == token and isLeased(token, id) then
    call('ZADD', LEASES, 'GT', expiry, ownLease(token, id))
  else
    all = 0
  end
end
return all
