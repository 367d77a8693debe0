-- The short way for the commonest add of a fleet: a payload and a higher version for a pending id whose
-- mark holds nothing else. Such an add only replaces those two, whatever the call's other adds do.

-- The arguments of the two HSETs, in the order of the adds.
local reportPayloads, reportMarks

-- Whether every id among these arguments of ZADD is pending. A mark says so, unless a bare ZREM left it
-- behind. Adding the ids checks it at less than half the cost of reading their scores, so they are added
-- with a score that no due time has, and any that get in are taken out again.
local PROBE = '-0.375'
local function allArePending(members, size)
  local added = redis.pcall('ZADD', PENDING, 'NX', unpack(members, 1, size))
  if type(added) == 'number' and added > 0 then
    call('ZREM', PENDING, unpack(call('ZRANGE', PENDING, PROBE, PROBE, 'BYSCORE')))
  end
  return added == 0
end

-- Takes those adds, and gives each the result '0' in place of its byte of the shape. Returns the others,
-- each with what readAdd needs to read it and the arguments taken before it. Returns nil if it takes none.
local function takeNewerReports(results, storedMarks)
  local payloads, marks, members = sizedForAll(), sizedForAll(), sizedForAll()
  local others, size, at, time, longest = {}, 0, position, nil, usualSize
  for i = 1, count do
    local flags, old, before = results[i], storedMarks[i], at
    if flags ~= PAYLOAD_AND_VERSION and flags % 2 == 1 then
      at, time, flags = at + 1, values[at + 1], flags - 1
    end
    local payload, new = values[at + 1], values[at + 2]
    if flags == PAYLOAD_AND_VERSION
      -- The old mark has the same form as the new one, and a lower version.
      and old and #old == #new and old < new and byte(old) == COMMA
      and #payload <= longest and not (remembered and remembered[i] and versionIn(new) < remembered[i]) then
      local id = values[i]
      payloads[size + 1], marks[size + 1], members[size + 1] = id, id, PROBE
      payloads[size + 2], marks[size + 2], members[size + 2] = payload, new, id
      size, at, results[i] = size + 2, at + 2, '0'
    else
      others[#others + 1] = { index = i, position = before, time = time, takenBefore = size }
      at = at + (flags % 4 >= 2 and 1 or 0) + (flags % 8 >= 4 and 1 or 0)
    end
  end
  if size > 0 and allArePending(members, size) then
    reportPayloads, reportMarks, others.taken = payloads, marks, size
    return others
  end
  for i = 1, size > 0 and count or 0 do
    results[i] = byte(shape, i)
  end
end

-- The scores of the others, by their places among all the adds.
local function scoresOf(others)
  local ids, scores = {}, {}
  for k, other in ipairs(others) do
    ids[k] = values[other.index]
  end
  for k, score in ipairs(#ids > 0 and call('ZMSCORE', PENDING, unpack(ids)) or {}) do
    scores[others[k].index] = score
  end
  return scores
end

local function writeNewerReports(size)
  if size > 0 then
    tallied('HSET', PAYLOADS, unpack(reportPayloads, 1, size))
    call('HSET', MARKS, unpack(reportMarks, 1, size))
  end
end
