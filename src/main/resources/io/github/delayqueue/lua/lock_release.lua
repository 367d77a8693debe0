-- Compare and delete.
-- KEYS     lock, holder
-- ARGV[2]  the owner
-- Returns  1 if the owner held the lock until now

local LOCK, HOLDER = unpack(KEYS)
local owner, expiry, answered = string.match(call('GET', HOLDER) or '', '^(%S+) (%d+) ?(%d?)$')
if owner ~= ARGV[2] then
  return 0
elseif answered ~= '' then
  return tonumber(answered)
elseif readLock(LOCK) ~= expiry then
  return 0
end

local inTime = expiry + 0 > now() and 1 or 0
call('DEL', LOCK)
call('SET', HOLDER, owner .. ' ' .. expiry .. ' ' .. inTime, 'PX', LOCK_AFTERLIFE)
return inTime
