-- The format of a value of NOTES: "firstDue,failed,rule,due,token,next,failedAt,mostInBatch". Each part may be empty.
--   firstDue     the due time of the id's first attempt, once that has been tried
--   failed       the attempts used when the id last came back, unless that was from an expired lease
--   rule, due    why the pending entry has this due time. It says nothing of an entry with another one
--   token, next  when the series goes on, or '-' for never, if the lease with this token expires

--   failedAt     when the id last failed, in microseconds
--   mostInBatch  the largest batch that the id may come back in
-- The rules: the caller chose the time, an add restarted the delay, or it is a series' next run.
local CHOSEN, RESTARTED, SERIES = 'c', 'r', 's'

local function parseNote(value)
  local firstDue, failed, rule, due, token, next, failedAt, mostInBatch =
    string.match(value or ',,,,,', '^(.-),(.-),(.-),(.-),(.-),([^,]*),?([^,]*),?([^,]*)')
  return {
    firstDue = firstDue, failed = failed, rule = rule, due = due, token = token, next = next,
    failedAt = failedAt, mostInBatch = mostInBatch,
  }
end

-- Whether the note tells of earlier tries of an id at this attempt. A snooze or a free failure uses no
-- attempt. Any other note of a first attempt was left behind by the first release, or by a bare ZREM.
local function wasTried(note, attempt)
  return attempt > 1 or note.failed == '0'
end

local function readNote(id)
  return parseNote(call('HGET', NOTES, id))
end

local function writeNote(id, note)
  local value = table.concat({ note.firstDue, note.failed, note.rule, note.due, note.token, note.next,
    note.failedAt, note.mostInBatch }, ',')
  if not string.find(value, '[^,]') then
    call('HDEL', NOTES, id)
  else
    call('HSET', NOTES, id, value)
  end
end

-- Records why a pending id has just been given this due time, if it is a follow-up.
local function noteFollowUp(id, rule, due)
  if call('HEXISTS', FLIGHT, id) == 1 then
    local note = readNote(id)
    note.rule, note.due = rule, digits(due)
    writeNote(id, note)
  end
end
