-- Needs: combine pending_info run_info schedule size tally

-- Makes a run pending again, combined with the `pending` entry if there is one. Without `attempts`, that entry
-- keeps its own. Its longest wait starts afresh, unless `keepsLongestWait`.
local function restore(id, run, pending, due, attempts, keepsLongestWait)
  local payload, version = combine(run, pending)
  if payload and payload ~= true then
    tallied('HSET', PAYLOADS, id, payload)
    recordSize(id, #payload)
  elseif not pending then
    tallied('HDEL', PAYLOADS, id)
  end
  local info = formatPendingInfo(attempts or pending and pending.attempts or '', version,
    keepsLongestWait and pending and pending.latest or '')
  if info == NO_PENDING_INFO then
    tallied('HDEL', PENDING_INFO, id)
  else
    tallied('HSET', PENDING_INFO, id, info)
  end
  schedule(id, due)
end

-- An extra run joins the pending entry, which keeps its time, its attempts and its place in a series.
local function mergeExtraRun(id, extra, pending)
  restore(id, extra, pending, pending.due, nil, true)
  call('HDEL', RUN_INFO, id .. EXTRA_SUFFIX)
end
