-- Moves a pending id. Its payload, attempts and version stay; a longest wait starts afresh.
-- KEYS     pending, meta, payloads, marks, receipt
-- ARGV[5]  the id
-- ARGV[6]  a due time in ms, or '+' and a delay
-- Returns  1 if the id was pending, and a hint

local id = ARGV[5]
if not call('ZSCORE', PENDING, id) then
  return unrecorded(0, false)
end
local attempts, version, latest = readMark(call('HGET', MARKS, id))
if latest ~= '' then
  call('HSET', MARKS, id, attempts .. ',' .. version .. ',')
end
local due = timeOf(ARGV[6])
call('ZADD', PENDING, due, id)
return recorded(1, hint(due, 1))
