-- Checks the stamp, and reads the counts that most steps need. docs/format.md describes the keys.

-- The payload bytes that one script moves, unless a single payload is larger.
local BYTE_BUDGET = 1048576

local meta = call('HMGET', META, 'stamp', 'payloads', 'marks', 'largest')
if (meta[1] or '') ~= ARGV[2] then
  return redis.error_reply('UNOPENED the stamp is missing or different')
end
local payloadCount, pendingInfoCount = (meta[2] or 0) + 0, (meta[3] or 0) + 0
local largest = (meta[4] or BYTE_BUDGET) + 0
