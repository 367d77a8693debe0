-- Needs: clock lock/value

-- Makes a lock last longer, never shorter.
-- ARGV[5]  the owner
-- ARGV[6]  the ms from now that it should last
-- Reply    held: whether the owner still held the lock

local owner, timeout = ARGV[5], ARGV[6]
local current = readLock()
if not current or current + 0 <= now() or call('GET', HOLDER) ~= owner .. ' ' .. current then
  return reply({ held = false })
end

local expiry = math.max(current, now() + timeout)
local life = digits(expiry - now() + LOCK_AFTERLIFE)
beginWriting(life)
call('SET', LOCK, digits(expiry), 'PX', life)
call('SET', HOLDER, owner .. ' ' .. digits(expiry), 'PX', life)
return reply({ held = true })
