-- Makes an id pending with the payload and version of `old`, except where an entry that is already
-- pending has newer ones. Without `attempts`, that entry keeps its own. Its longest wait starts afresh,
-- unless `keepsLongestWait`.
local function restore(id, old, due, attempts, keepsLongestWait)
  local pending = call('ZSCORE', PENDING, id)
  local used, version, latest = readMark(pending and call('HGET', MARKS, id))
  local oldIsNewer = version ~= '' and old.version > version
  if old.payload and (not pending or oldIsNewer or call('HEXISTS', PAYLOADS, id) == 0) then
    tallied('HSET', PAYLOADS, id, old.payload)
  elseif not pending then
    tallied('HDEL', PAYLOADS, id)
  end
  local mark = formatMark(attempts or used, old.version > version and old.version or version, keepsLongestWait and latest or '')
  if mark == NO_MARK then
    tallied('HDEL', MARKS, id)
  else
    tallied('HSET', MARKS, id, mark)
  end
  schedule(id, due)
end

-- An extra run joins the pending entry, which keeps its time, its attempts and its note.
local function mergeExtraRun(id, extra, pendingDue)
  restore(id, extra, pendingDue, nil, true)
  call('HDEL', NOTES, id .. EXTRA_NOTE)
end
