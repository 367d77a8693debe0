-- Needs: receipt clock lock/value

-- SETNX, then GETSET over an expired timestamp. In one script no loser can overwrite the winner.
-- ARGV[5]  the owner
-- ARGV[6]  the timeout in ms
-- Reply    held: whether the owner holds the lock

local owner, timeout = ARGV[5], ARGV[6]
local current, refusal = readLock()
if refusal then
  return refusal
end
local holder = call('GET', HOLDER) or ''
-- The owner's own request may come twice. It then gets the full timeout anew, as its caller expects.
local own = current and holder == owner .. ' ' .. current
if current and current + 0 > now() and not own then
  return reply({ held = false })
end

local expiry = now() + timeout
-- Two holders in a row never share a value, even within one millisecond.
if not own and expiry == tonumber(string.match(holder, ' (%d+)')) then
  expiry = expiry + 1
end
expiry = digits(expiry)

local life = digits(timeout + LOCK_AFTERLIFE)
beginWriting(life)
if call('SETNX', LOCK, expiry) == 0 then
  call('GETSET', LOCK, expiry)
end
call('PEXPIRE', LOCK, life)
call('SET', HOLDER, owner .. ' ' .. expiry, 'PX', life)
return reply({ held = true })
