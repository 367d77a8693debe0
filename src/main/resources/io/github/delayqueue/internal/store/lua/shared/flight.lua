-- The format of a value of FLIGHT: "token due attempt onFailure version " and, if there is one,
-- "+payload". The due time of an extra run ends in '.0', so the mark lasts exactly as long as the token, and
-- every release reads the same number.

local EXTRA_MARK = '.0'

-- What happens to the id if its attempt fails.
local COMES_BACK, DIES, REMOVED = 'r', 'd', 'x'

local lastClearedToken

local function parseFlight(value)
  local token, due, attempt, onFailure, version, rest = string.match(value, '^(%d+) (%S+) (%d+) (%a) (%d*) ()')
  lastClearedToken = lastClearedToken or tonumber(call('HGET', META, 'cleared') or 0)
  return {
    token = token,
    due = tonumber(due),
    attempt = tonumber(attempt),
    onFailure = lastClearedToken > 0 and tonumber(token) <= lastClearedToken and REMOVED or onFailure,
    isExtra = string.sub(due, -2) == EXTRA_MARK,
    version = version,
    payload = #value >= rest and string.sub(value, rest + 1),
  }
end

-- What stands before the due time, and after it, in a value with no payload.
local function flightFrame(token, attempt, onFailure, version)
  return token .. ' ', ' ' .. attempt .. ' ' .. onFailure .. ' ' .. version .. ' '
end

local function formatFlight(token, due, attempt, onFailure, version, payload)
  if payload then
    return token .. ' ' .. due .. ' ' .. attempt .. ' ' .. onFailure .. ' ' .. version .. ' +' .. payload
  end
  local head, tail = flightFrame(token, attempt, onFailure, version)
  return head .. due .. tail
end

local function withoutVersion(value)
  return (string.gsub(value, '^(%S+ %S+ %S+ %a )%d+', '%1'))
end

-- The same value in more than 64 bytes, with zeros before its attempt.
local function lengthenFlight(value)
  return (string.gsub(value, '^%S+ %S+ ', '%0' .. string.rep('0', 48)))
end
