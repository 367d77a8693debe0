-- The format of a value of PENDING_INFO: "attempts,version,latest". Each part may be empty.

local NO_PENDING_INFO = ',,'

-- Returns the attempts used, the version, and the latest time to which adds may move the id.
local function parsePendingInfo(value)
  return string.match(value or NO_PENDING_INFO, '^(%d*),(%d*),(.*)$')
end

local function formatPendingInfo(attempts, version, latest)
  return attempts .. ',' .. version .. ',' .. latest
end
