-- Needs: stamp receipt when_full clock hint pending_info run_info score

-- One step of a flush: makes the next few pending ids due now.
-- ARGV[5]  the offset in ms
-- ARGV[6]  'all' to include the ids that wait out a backoff
-- ARGV[7]  how many ids the earlier steps left where they were
-- Reply    skipped: that number after this step; more: whether another step is needed

local STEP = 500
local due, keepsBackoffs, skipped = digits(now() - ARGV[5]), ARGV[6] ~= 'all', ARGV[7] + 0
local first = call('ZCOUNT', PENDING, '-inf', due) + skipped
local rows = call('ZRANGE', PENDING, first, first + STEP - 1, 'WITHSCORES')

local members, hasRunInfo = {}, call('EXISTS', RUN_INFO) == 1
for i = 1, #rows, 2 do
  -- A parked follow-up may have been due only for a consumer with a lower offset.
  local oldDue = dueOf(rows[i + 1])
  if oldDue <= due + 0 or keepsBackoffs and pendingInfoCount > 0
    and parsePendingInfo(call('HGET', PENDING_INFO, rows[i])) ~= '' then
    skipped = skipped + 1
  else
    members[#members + 1] = due
    members[#members + 1] = rows[i]
    if hasRunInfo then
      moveSeriesMark(rows[i], oldDue, due)
    end
  end
end
if #members > 0 then
  call('ZADD', PENDING, unpack(members))
  sendHint(due, #members / 2)
end
return reply({ skipped = skipped, more = #rows == 2 * STEP })
