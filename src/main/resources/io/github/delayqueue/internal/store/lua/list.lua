-- Needs: stamp entry order read_id

-- Reads a page of pending ids.
-- ARGV[5]  and ARGV[6]: the due time and the id after which it starts, or empty for the beginning
-- ARGV[7]  the most ids
-- ARGV[8]  the most payload bytes
-- Reply    entries: each with its id and its payload's size. The first id whose payload does not fit
--          ends the page, and is marked as withheld.

local entries, room = {}, ARGV[8] + 0
for i, row in ipairs(pageAfter(tonumber(ARGV[5]), ARGV[6], ARGV[7] + 0)) do
  local size = call('HSTRLEN', PAYLOADS, row.id)
  room = room - size
  local pending = pendingRun(row.id, row.score, call('HGET', PENDING_INFO, row.id))
  local entry = pendingEntry(pending, room >= 0 and call('HGET', PAYLOADS, row.id))
  entry.id, entry.size, entry.withheld = row.id, size, room < 0
  entries[i] = entry
  if entry.withheld then
    break
  end
end
return reply({ entries = entries })
