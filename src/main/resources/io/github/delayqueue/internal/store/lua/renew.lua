-- Needs: stamp when_full clock

-- Makes whole leases last longer, never shorter.
-- ARGV[5]  the ms from now that they should last
-- ARGV[6]  onwards: the tokens
-- Reply    held: for each, whether it was still held

local expiry, held = digits(now() + ARGV[5]), {}
for i = 6, #ARGV do
  call('ZADD', LEASES, 'XX', 'GT', expiry, ARGV[i])
  held[i - 5] = call('ZSCORE', LEASES, ARGV[i]) ~= false
end
return reply({ held = held })
