-- Makes a lock last longer, never shorter.
-- KEYS     lock, holder
-- ARGV[2]  the owner
-- ARGV[3]  the ms from now that it should last
-- Returns  1 if the owner still held the lock

local LOCK, HOLDER = unpack(KEYS)
local current = readLock(LOCK)
if not current or current + 0 <= now() or call('GET', HOLDER) ~= ARGV[2] .. ' ' .. current then
  return 0
end

local expiry = math.max(current, now() + ARGV[3])
local life = digits(expiry - now() + LOCK_AFTERLIFE)
-- A full server lets a script write on if its first write is a delete.
call('DEL', HOLDER)
call('SET', LOCK, digits(expiry), 'PX', life)
call('SET', HOLDER, ARGV[2] .. ' ' .. digits(expiry), 'PX', life)
return 1
