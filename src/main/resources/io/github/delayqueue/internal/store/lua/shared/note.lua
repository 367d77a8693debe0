-- The format of a value of NOTES: "firstDue,failed,rule,due,token,next,failedAt,mostInBatch,series".
-- Each part may be empty.
--   firstDue     the due time of the id's first attempt, once that has been tried
--   failed       the attempts used when the id last came back, unless that was from an expired lease
--   rule, due    why the pending entry has this due time. It says nothing of an entry with another one
--   token, next  when the series goes on, or '-' for never, if the lease with this token expires. The
--                note of an extra run that waits has its token here
--   failedAt     when the id last failed, in microseconds
--   mostInBatch  the largest batch that the id may come back in
--   series       the due time of the entry or attempt that is a regular run of a series

-- An extra run has a note of its own, under the id and this byte, which no UTF-8 text holds.
local EXTRA_NOTE = '\255'

-- The rules: the caller chose the time, an add restarted the delay, or it is a series' next run.
local CHOSEN, RESTARTED, SERIES = 'c', 'r', 's'

local function parseNote(value)
  local firstDue, failed, rule, due, token, next, failedAt, mostInBatch, series =
    string.match(value or ',,,,,', '^(.-),(.-),(.-),(.-),(.-),([^,]*),?([^,]*),?([^,]*),?([^,]*)')
  return {
    firstDue = firstDue, failed = failed, rule = rule, due = due, token = token, next = next,
    failedAt = failedAt, mostInBatch = mostInBatch, series = rule == SERIES and due or series,
  }
end

-- Whether the note tells of earlier tries of an id at this attempt. A snooze or a free failure uses no
-- attempt. Any other note of a first attempt was left behind by the first release, or by a bare ZREM.
local function wasTried(note, attempt)
  return attempt > 1 or note.failed == '0'
end

-- The field of NOTES for an attempt.
local function noteName(id, held)
  return held.isExtra and id .. EXTRA_NOTE or id
end

local function belongsToSeries(note, due)
  return note.series == digits(due)
end

-- Whether a pending entry is the next run of a series, and has had no attempt yet.
local function isNextRun(note, due)
  return note.rule == SERIES and belongsToSeries(note, due)
end

local function readNote(id)
  return parseNote(call('HGET', NOTES, id))
end

local function writeNote(id, note)
  local value = table.concat({ note.firstDue, note.failed, note.rule, note.due, note.token, note.next,
    note.failedAt, note.mostInBatch, note.rule == SERIES and '' or note.series }, ',')
  if not string.find(value, '[^,]') then
    call('HDEL', NOTES, id)
  else
    call('HSET', NOTES, id, value)
  end
end

local function noteNextRun(id, due)
  local note = parseNote(nil)
  note.rule, note.due = SERIES, digits(due)
  writeNote(id, note)
end

-- Keeps a pending entry in its series when it gets another due time. Returns whether it is in one.
local function noteMove(id, from, to)
  local note = readNote(id)
  -- Beside a regular attempt, the entry is a follow-up and the mark is the attempt's.
  if not belongsToSeries(note, from) or call('HEXISTS', FLIGHT, id) > call('HEXISTS', NOTES, id .. EXTRA_NOTE) then
    return false
  end
  note.series = digits(to)
  note.due = note.rule == SERIES and note.series or note.due
  writeNote(id, note)
  return true
end

-- Records why a pending id has just been given this due time, if it is a follow-up.
local function noteFollowUp(id, rule, due)
  if call('HEXISTS', FLIGHT, id) == 1 then
    local note = readNote(id)
    note.rule, note.due = rule, digits(due)
    writeNote(id, note)
  end
end
