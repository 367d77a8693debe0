-- What becomes of an id whose attempt is over. Each function returns whether the id stays in FLIGHT.
-- ARGV[5]  the consumer's offset in ms. settle.lua sets it for each lease
-- ARGV[6]  the queue's rule for repeats

local offset, restarts = ARGV[5] + 0, ARGV[6] == 'restart'

-- An extra run waits apart, unless the pending entry is due by the time it comes back.
local function extraRunComesBack(id, held, due, attempts, note)
  local pendingDue = dueOf(call('ZSCORE', PENDING, id) or math.huge)
  if pendingDue <= math.max(due, now() - offset) then
    mergeExtraRun(id, held, pendingDue)
    return false
  end
  note.token, note.next = startWaiting(id, held, due, attempts, offset), ''
  writeNote(id .. EXTRA_NOTE, note)
  return true
end

-- The id comes back at `due`. If it has a follow-up that is not due by then, the rule that gave the
-- follow-up its time decides.
local function comeBack(id, held, due, attempts, note)
  if held.isExtra then
    return extraRunComesBack(id, held, due, attempts, note)
  end
  local score = call('ZSCORE', PENDING, id)
  local followUp = score and dueOf(score)
  local rule = followUp and followUp > math.max(due, now() - offset)
    and (restarts and RESTARTED or note.due == digits(followUp) and note.rule)
  local waits = rule == CHOSEN or rule == SERIES
  due = rule == RESTARTED and followUp or due
  if belongsToSeries(note, held.due) or not waits and followUp and belongsToSeries(note, followUp) then
    note.series = digits(due)
  end
  if waits then
    startWaiting(id, held, due, attempts, offset)
  else
    note.rule, note.due = '', ''
    restore(id, held, due, attempts, rule == RESTARTED)
  end
  note.token, note.next = '', ''
  writeNote(id, note)
  return waits
end

-- The note of an id that was tried and comes back with so many `attempts` used. What an earlier life of
-- the id has left there is dropped.
local function noteAfterTry(id, held, attempts)
  local note = readNote(noteName(id, held))
  if not wasTried(note, held.attempt) then
    note.firstDue, note.failedAt, note.mostInBatch = string.format('%.17g', held.due), '', ''
  end
  note.failed = digits(attempts)
  return note
end

local failureTime

-- Notes a failure. Its time compares with tokens: a claim that comes later has a greater one. From the
-- second failure on, the next batch is a quarter of the one that failed, unless `batchSize` is nil.
local function noteFailure(note, attempt, batchSize)
  if batchSize and (attempt > 1 or note.failedAt ~= '') then
    note.mostInBatch = digits(math.ceil(batchSize / 4))
  end
  failureTime = failureTime or digits(math.max(call('HGET', META, 'token') or 0, (select(2, now()))))
  note.failedAt = failureTime
end

-- Makes a recurring id pending for its next run. A follow-up takes the place of that run.
local function recur(id, held, next)
  local due = dueOf(call('ZSCORE', PENDING, id) or next)
  restore(id, held, due, nil, true)
  noteNextRun(id, due)
end

-- The `next` is the due time of the next run, '-' if there is none, '?' if the function that gives it has
-- failed, and empty if the consumer has no such function.
local function die(id, held, reason, next)
  local note = readNote(noteName(id, held))
  held.isOfSeries = held.isExtra or next ~= '' or belongsToSeries(note, held.due)
  writeLetter(id, held, reason, (now()))
  call('HDEL', NOTES, noteName(id, held))
  if held.isExtra then
    return
  elseif tonumber(next) or next == '?' and call('ZSCORE', PENDING, id) then
    recur(id, held, next)
  elseif next == '?' then
    writeStop(id, held.token, wasTried(note, held.attempt) and tonumber(note.firstDue) or held.due)
  end
end
