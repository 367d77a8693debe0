-- Needs: pending_info run_info schedule

-- Gives a pending id the due time that a caller chose. Its payload, attempts and version stay, and so does
-- its place in a series. A longest wait starts afresh.
local function move(pending, due)
  local id = pending.id
  if pending.latest ~= '' then
    call('HSET', PENDING_INFO, id, formatPendingInfo(pending.attempts, pending.version, ''))
  end
  schedule(id, due)
  if not moveSeriesMark(id, pending.due, due) then
    recordFollowUpRule(id, CHOSEN, due)
  end
end
