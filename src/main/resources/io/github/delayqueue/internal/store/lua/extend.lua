-- Needs: stamp when_full clock lease read_id

-- Gives ids leases of their own, which may last longer than that of their batch.
-- ARGV[5]  the token
-- ARGV[6]  the ms from now that they should last
-- ARGV[7]  onwards: the ids
-- Reply    held: whether they were all still held

local token, expiry, allHeld = ARGV[5], digits(now() + ARGV[6]), true
for i = 7, #ARGV do
  local id = ARGV[i]
  local held = isLeased(token, id) and readHeld(id)
  if held and held.token == token then
    call('ZADD', LEASES, 'GT', expiry, ownLease(token, id))
  else
    allHeld = false
  end
end
return reply({ held = allHeld })
