-- One step of a flush: makes the next few pending ids due now.
-- KEYS     pending, meta, payloads, marks
-- ARGV[4]  the offset in ms
-- ARGV[5]  'all' to include the ids that wait out a backoff
-- ARGV[6]  how many ids the earlier steps left where they were
-- Returns  that number after this step, or -1 at the end

local STEP = 500
local due, skipped = digits(now() - ARGV[4]), ARGV[6] + 0
local first = call('ZCOUNT', PENDING, '-inf', due) + skipped
local rows = call('ZRANGE', PENDING, first, first + STEP - 1, 'WITHSCORES')

local members = {}
for i = 1, #rows, 2 do
  local _, parked = dueOf(rows[i + 1])
  if parked or ARGV[5] ~= 'all' and markCount > 0 and readMark(call('HGET', MARKS, rows[i])) ~= '' then
    skipped = skipped + 1
  else
    members[#members + 1] = due
    members[#members + 1] = rows[i]
  end
end
if #members > 0 then
  call('ZADD', PENDING, unpack(members))
  hint(due, #members / 2)
end
return #rows == 2 * STEP and skipped or -1
