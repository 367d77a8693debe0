-- Needs: stamp order pending_info

-- Reads a page of the pending ids, and leaves their large payloads where they are.
-- ARGV[5]  and ARGV[6]: the due time and the id after which it starts, or empty for the beginning
-- ARGV[7]  the most ids
-- ARGV[8]  the size of the largest payload to read
-- Reply    rows: each with id, due, attempts (those used), the size of its payload, and the payload if it is small

local rows = {}
for i, row in ipairs(pageAfter(tonumber(ARGV[5]), ARGV[6], ARGV[7] + 0)) do
  local size = call('HSTRLEN', PAYLOADS, row.id)
  local attempts = parsePendingInfo(call('HGET', PENDING_INFO, row.id))
  rows[i] = {
    id = row.id,
    due = string.format('%.17g', row.due),
    attempts = tonumber(attempts) or 0,
    size = size,
    payload = size <= ARGV[8] + 0 and call('HGET', PAYLOADS, row.id),
  }
end
return reply({ rows = rows })
