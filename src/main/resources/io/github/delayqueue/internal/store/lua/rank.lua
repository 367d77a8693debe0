-- Needs: stamp order score

-- Counts the pending ids that come before a given one, which may live in another shard.
-- ARGV[5]  the id
-- ARGV[6]  its due time, or empty to look it up here
-- Reply    count, which is -1 if the look-up finds nothing

local id, due = ARGV[5], tonumber(ARGV[6])
if not due then
  local score = call('ZSCORE', PENDING, id)
  if not score then
    return reply({ count = -1 })
  end
  due = dueOf(score)
end

local count = rankAt(due, id)
if due >= 1 and due <= 2 ^ 53 then
  count = count + rankAt(due * PARK, id) - call('ZCOUNT', PENDING, '-inf', '(' .. FIRST_PARKED)
end
return reply({ count = count })
