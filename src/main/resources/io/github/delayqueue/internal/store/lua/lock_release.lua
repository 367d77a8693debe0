-- Needs: clock lock/value

-- Compare and delete.
-- ARGV[5]  the owner
-- Reply    held: whether the owner held the lock until now

local owner, expiry, firstAnswer = string.match(call('GET', HOLDER) or '', '^(%S+) (%d+) ?(%d?)$')
if owner ~= ARGV[5] then
  return reply({ held = false })
elseif firstAnswer ~= '' then
  return reply({ held = firstAnswer == '1' })
elseif readLock() ~= expiry then
  return reply({ held = false })
end

local inTime = expiry + 0 > now()
call('DEL', LOCK)
call('SET', HOLDER, owner .. ' ' .. expiry .. (inTime and ' 1' or ' 0'), 'PX', LOCK_AFTERLIFE)
return reply({ held = inTime })
