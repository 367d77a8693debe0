-- The format of a dead letter. Its name, in DEAD and in LETTERS, is the id, the byte 255 and the token.
-- Its value is "diedAt attempts version length error" and, if there is one, "+payload". The letter of a
-- series has a zero before diedAt, so the mark goes with the letter whichever release deletes it.

-- No UTF-8 text holds the byte 255, so one id's letters are a range. Returns its upper and lower bound.
local function lettersOf(id)
  return '(' .. id .. '\255:', '[' .. id .. '\255'
end

local function letterName(id, token)
  return id .. '\255' .. string.format('%016.0f', token)
end

local function writeLetter(id, held, reason, diedAt)
  local name = letterName(id, held.token)
  call('HSET', LETTERS, name, (held.isOfSeries and '0' or '') .. digits(diedAt) .. ' ' .. held.attempt .. ' '
    .. held.version .. ' ' .. #reason .. ' ' .. reason .. (held.payload and '+' .. held.payload or ''))
  call('ZADD', DEAD, '0', name)
  call('ZADD', DEATHS, digits(diedAt), name)
end

-- A letter whose value is lost keeps its id.
local function readLetter(name)
  local value = call('HGET', LETTERS, name)
  local diedAt, attempts, version, length, rest =
    string.match(value or '0 0  0 ', '^(%d+) (%d+) (%d*) (%d+) ()')
  return {
    id = string.sub(name, 1, -18),
    token = tonumber(string.sub(name, -16)),
    diedAt = tonumber(diedAt),
    isOfSeries = string.find(diedAt, '^0%d') ~= nil,
    attempts = tonumber(attempts),
    version = version,
    reason = string.sub(value or '', rest, rest + length - 1),
    payload = value and #value >= rest + length and string.sub(value, rest + length + 1),
    size = value and #value or 0,
  }
end

-- The format of a value of STOPPED: "token firstDue". The id's series has stopped, because its next run could
-- not be found. The letter with that token resumes it. Removing the id deletes the value.

local function writeStop(id, token, firstDue)
  call('HSET', STOPPED, id, digits(token) .. ' ' .. digits(firstDue))
end

-- If the letter with this name resumes its series, returns the first due time of the run that died.
local function readStop(name)
  local id = string.sub(name, 1, -18)
  local token, firstDue = string.match(call('HGET', STOPPED, id) or '', '^(%d+) (%S+)$')
  return token and letterName(id, token) == name and tonumber(firstDue)
end

local function dropLetter(name)
  if readStop(name) then
    call('HDEL', STOPPED, string.sub(name, 1, -18))
  end
  call('ZREM', DEAD, name)
  call('ZREM', DEATHS, name)
  call('HDEL', LETTERS, name)
end
