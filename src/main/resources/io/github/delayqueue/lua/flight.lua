-- What the scripts share that look at an id in flight, or take it out of flight.

local cleared

-- Parses a value of FLIGHT: "token due attempt fate version " and, if there is one, "+payload".
-- The fate on failure is r (comes back), d (dies) or x (removed: neither).
local function readFlight(value)
  local token, due, attempt, fate, version, rest = string.match(value, '^(%d+) (%S+) (%d+) (%a) (%d*) ()')
  cleared = cleared or tonumber(call('HGET', META, 'cleared') or 0)
  return {
    token = token,
    due = tonumber(due),
    attempt = tonumber(attempt),
    fate = tonumber(token) <= cleared and 'x' or fate,
    version = version,
    payload = #value >= rest and string.sub(value, rest + 1),
  }
end

-- The member of LEASES for an id that was extended apart from its batch.
local function ownLease(token, id)
  return token .. ' ' .. id
end

local liveLeases = {}

local function isLeased(token, id)
  if liveLeases[token] == nil then
    liveLeases[token] = call('ZSCORE', LEASES, token) ~= false
  end
  return liveLeases[token] or call('ZSCORE', LEASES, ownLease(token, id)) ~= false
end

-- The earliest due time that this script has given to an id, and to how many it gave one.
local earliest, scheduled = math.huge, 0

local function schedule(id, due)
  call('ZADD', PENDING, due, id)
  earliest, scheduled = math.min(earliest, due), scheduled + 1
end

local function hintScheduled()
  return scheduled > 0 and hint(earliest, scheduled)
end

-- Gives the parked follow-ups of the ids from `first` on their due times back.
local function unpark(ids, first)
  if call('ZCOUNT', PENDING, FIRST_PARKED, LAST_PARKED) > 0 then
    for i, score in ipairs(call('ZMSCORE', PENDING, unpack(ids, first))) do
      local due, parked = dueOf(score or 0)
      if parked then
        schedule(ids[first + i - 1], due)
      end
    end
  end
end

-- Makes an id pending with the payload and version of `old`, except where an entry that is already
-- pending has newer ones. Without `attempts`, that entry keeps its own.
local function restore(id, old, due, attempts)
  local pending = call('ZSCORE', PENDING, id)
  local used, version = readMark(pending and call('HGET', MARKS, id))
  local outranks = version ~= '' and old.version > version
  if old.payload and (not pending or outranks or call('HEXISTS', PAYLOADS, id) == 0) then
    tallied('HSET', PAYLOADS, id, old.payload)
  elseif not pending then
    tallied('HDEL', PAYLOADS, id)
  end
  local mark = (attempts or used) .. ',' .. (old.version > version and old.version or version) .. ','
  if mark == ',,' then
    tallied('HDEL', MARKS, id)
  else
    tallied('HSET', MARKS, id, mark)
  end
  schedule(id, due)
end

-- Ends a failed attempt as its fate says, and returns that fate.
local function fail(id, held, due, reason)
  if held.fate == 'r' then
    restore(id, held, due, held.attempt)
  elseif held.fate == 'd' then
    -- No UTF-8 text holds the byte 255, so one id's letters are a range, oldest first.
    local name = id .. '\255' .. string.format('%016.0f', held.token)
    call('HSET', LETTERS, name, digits(now()) .. ' ' .. held.attempt .. ' ' .. held.version .. ' '
      .. #reason .. ' ' .. reason .. (held.payload and '+' .. held.payload or ''))
    call('ZADD', DEAD, '0', name)
  end
  return held.fate
end
