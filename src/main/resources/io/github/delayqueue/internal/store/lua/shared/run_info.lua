-- The format of a value of RUN_INFO: "firstDue,failed,rule,due,token,next,failedAt,mostInBatch,series".
-- Each part may be empty.
--   firstDue     the due time of the id's first attempt, once that has been tried
--   failed       the attempts used when the id last came back, unless that was from an expired lease
--   rule, due    why the pending entry has this due time. It says nothing of an entry with another one
--   token, next  when the series goes on, or '-' for never, if the lease with this token expires. The
--                value of an extra run that waits has its token here
--   failedAt     when the id last failed, in microseconds
--   mostInBatch  the largest batch that the id may come back in
--   series       the due time of the entry or attempt that is a regular run of a series

-- An extra run has a value of its own, under the id and this byte, which no UTF-8 text holds.
local EXTRA_SUFFIX = '\255'

-- The rules: the caller chose the time, an add restarted the delay, or it is a series' next run.
local CHOSEN, RESTARTED, SERIES = 'c', 'r', 's'

local function parseRunInfo(value)
  local firstDue, failed, rule, due, token, next, failedAt, mostInBatch, series =
    string.match(value or ',,,,,', '^(.-),(.-),(.-),(.-),(.-),([^,]*),?([^,]*),?([^,]*),?([^,]*)')
  return {
    firstDue = firstDue, failed = failed, rule = rule, due = due, token = token, next = next,
    failedAt = failedAt, mostInBatch = mostInBatch, series = rule == SERIES and due or series,
  }
end

-- Whether the value tells of earlier tries of an id at this attempt. A snooze or a free failure uses no
-- attempt. Any other value of a first attempt was left behind by the first release, or by a bare ZREM.
local function wasTried(info, attempt)
  return attempt > 1 or info.failed == '0'
end

-- The field of RUN_INFO for an attempt.
local function runInfoField(id, held)
  return held.isExtra and id .. EXTRA_SUFFIX or id
end

local function belongsToSeries(info, due)
  return info.series == digits(due)
end

-- Whether a pending entry is the next run of a series, and has had no attempt yet.
local function isNextRun(info, due)
  return info.rule == SERIES and belongsToSeries(info, due)
end

local function readRunInfo(id)
  return parseRunInfo(call('HGET', RUN_INFO, id))
end

local function writeRunInfo(id, info)
  local value = table.concat({ info.firstDue, info.failed, info.rule, info.due, info.token, info.next,
    info.failedAt, info.mostInBatch, info.rule == SERIES and '' or info.series }, ',')
  if not string.find(value, '[^,]') then
    call('HDEL', RUN_INFO, id)
  else
    call('HSET', RUN_INFO, id, value)
  end
end

local function markNextRun(id, due)
  local info = parseRunInfo(nil)
  info.rule, info.due = SERIES, digits(due)
  writeRunInfo(id, info)
end

-- Whether the pending entry, which is due at this time, is a regular run of a series. Beside a regular
-- attempt, the entry is a follow-up and the mark is the attempt's.
local function entryIsMarked(id, info, due)
  return belongsToSeries(info, due) and call('HEXISTS', FLIGHT, id) <= call('HEXISTS', RUN_INFO, id .. EXTRA_SUFFIX)
end

-- Takes pending entries out of their series. A mark that stayed would count again if its entry came back
-- to the due time that it names. The `dues` are the old times, by id.
local function dropSeriesMarks(ids, dues)
  for i, value in ipairs(call('HMGET', RUN_INFO, unpack(ids))) do
    local info = value and parseRunInfo(value)
    if info and entryIsMarked(ids[i], info, dues[ids[i]]) then
      info.rule, info.due, info.series = '', '', ''
      writeRunInfo(ids[i], info)
    end
  end
end

-- Keeps a pending entry in its series when it gets another due time. Returns whether it is in one.
local function moveSeriesMark(id, from, to)
  local info = readRunInfo(id)
  if not entryIsMarked(id, info, from) then
    return false
  end
  info.series = digits(to)
  info.due = info.rule == SERIES and info.series or info.due
  writeRunInfo(id, info)
  return true
end

-- Records why a pending id has just been given this due time, if it is a follow-up.
local function recordFollowUpRule(id, rule, due)
  if call('HEXISTS', FLIGHT, id) == 1 then
    local info = readRunInfo(id)
    info.rule, info.due = rule, digits(due)
    writeRunInfo(id, info)
  end
end
