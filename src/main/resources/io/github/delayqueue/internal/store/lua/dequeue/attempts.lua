-- Gives the batch the number of each id's attempt, and each id's version or ''.
local function readMarks(batch)
  local attempts, versions = call('HMGET', MARKS, unpack(batch.ids, 1, batch.count)), {}
  for i = 1, batch.count do
    local used, version = readMark(attempts[i])
    attempts[i], versions[i] = (tonumber(used) or 0) + 1, version
    batch.hasRetries = batch.hasRetries or attempts[i] > 1
  end
  batch.attempts, batch.versions = attempts, versions
end

-- Gives the batch the first due time of each id that is retried, and tells whose last lease expired.
local function readNotes(batch)
  batch.firstDues, batch.expired = call('HMGET', NOTES, unpack(batch.ids, 1, batch.count)), {}
  for i = 1, batch.count do
    local note, isRetry = parseNote(batch.firstDues[i]), batch.attempts[i] > 1
    batch.firstDues[i] = isRetry and note.firstDue ~= '' and note.firstDue
    batch.expired[i] = isRetry and tonumber(note.failed) ~= batch.attempts[i] - 1
  end
end
