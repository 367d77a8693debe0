-- What the scripts share that read a lock. A lock's key holds its expiry and nothing else, so a second
-- key, the holder, says whose it is: "owner expiry", and after the release also whether it was in time.

-- How long in ms the two keys outlive a lock that nobody releases, and the holder one that is released.
local LOCK_AFTERLIFE = 60000

-- The lock's expiry as text, or false if there is none; or else nil and an error to return.
local function readLock(key)
  local value = redis.pcall('GET', key)
  if type(value) == 'table' then
    return nil, redis.error_reply('REFUSED lock key ' .. key .. ' cannot be read: ' .. value.err)
  elseif value and not string.find(value, '^%-?%d+$') then
    return nil, redis.error_reply('REFUSED lock key ' .. key .. ' holds something other than an expiry in epoch ms')
  end
  return value
end
