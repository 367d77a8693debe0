-- Gives the batch the number of each id's attempt, and each id's version or ''.
local function readMarks(batch)
  local attempts, versions = call('HMGET', MARKS, unpack(batch.ids, 1, batch.count)), {}
  for i = 1, batch.count do
    local used, version = readMark(attempts[i])
    attempts[i], versions[i] = (tonumber(used) or 0) + 1, version
    batch.hasRetries = batch.hasRetries or used ~= ''
  end
  batch.attempts, batch.versions = attempts, versions
end

-- Gives the batch what is known of each id that has been tried: its first due time, when it last failed,
-- the largest batch for it, and whether its last lease expired.
local function readNotes(batch)
  local firstDues, failedAts, mostInBatch, expired = {}, {}, {}, {}
  for i, value in ipairs(call('HMGET', NOTES, unpack(batch.noteNames or batch.ids, 1, batch.count))) do
    local note, attempt = parseNote(value), batch.attempts[i]
    local isTried = wasTried(note, attempt)
    firstDues[i] = isTried and note.firstDue ~= '' and note.firstDue
    failedAts[i] = isTried and note.failedAt ~= '' and note.failedAt
    mostInBatch[i] = failedAts[i] and tonumber(note.mostInBatch)
    expired[i] = attempt > 1 and tonumber(note.failed) ~= attempt - 1
  end
  batch.firstDues, batch.failedAts, batch.mostInBatch, batch.expired = firstDues, failedAts, mostInBatch, expired
end
