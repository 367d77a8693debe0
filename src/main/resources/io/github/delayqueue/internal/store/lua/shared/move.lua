-- Gives a pending id the due time that a caller chose. Its payload, attempts and version stay, and so does
-- its place in a series. A longest wait starts afresh.
local function move(id, from, due)
  local attempts, version, latest = readMark(call('HGET', MARKS, id))
  if latest ~= '' then
    call('HSET', MARKS, id, formatMark(attempts, version, ''))
  end
  schedule(id, due)
  if not noteMove(id, from, due) then
    noteFollowUp(id, CHOSEN, due)
  end
end
