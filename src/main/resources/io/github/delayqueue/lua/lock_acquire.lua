-- SETNX, then GETSET over an expired timestamp. In one script no loser can overwrite the winner.
-- KEYS     lock, holder
-- ARGV[2]  the owner
-- ARGV[3]  the timeout in ms
-- Returns  1 if the owner holds the lock

local LOCK, HOLDER = unpack(KEYS)
local current, refusal = readLock(LOCK)
if refusal then
  return refusal
end
local holder = call('GET', HOLDER) or ''
-- The owner's own request may come twice. It then gets the full timeout anew, as its caller expects.
local own = current and holder == ARGV[2] .. ' ' .. current
if current and current + 0 > now() and not own then
  return 0
end

local expiry = now() + ARGV[3]
-- Two holders in a row never share a value, even within one millisecond.
if not own and expiry == tonumber(string.match(holder, ' (%d+)')) then
  expiry = expiry + 1
end
expiry = digits(expiry)

-- A full server lets a script write on if its first write is a delete.
call('DEL', HOLDER)
if call('SETNX', LOCK, expiry) == 0 then
  call('GETSET', LOCK, expiry)
end
local life = digits(ARGV[3] + LOCK_AFTERLIFE)
call('PEXPIRE', LOCK, life)
call('SET', HOLDER, ARGV[2] .. ' ' .. expiry, 'PX', life)
return 1
