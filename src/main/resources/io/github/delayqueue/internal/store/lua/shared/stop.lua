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

local function dropStop(name)
  if readStop(name) then
    call('HDEL', STOPPED, string.sub(name, 1, -18))
  end
end
