-- Needs: stamp receipt when_full not_while_migrating clock lease schedule wait

-- One step of what a flush or a clear does to the waiting attempts.
-- ARGV[5]  'due' to make them due now, or 'cleared' to drop those from before the last clear
-- ARGV[6]  the offset in ms
-- ARGV[7]  how many the earlier steps left where they were
-- Reply    skipped: that number after this step; more: whether another step is needed

local STEP = 500
local due, skipped = digits(now() - ARGV[6]), ARGV[7] + 0
local first = ARGV[5] == 'due' and call('ZCOUNT', WAITING, '-inf', due) or skipped
local leases = call('ZRANGE', WAITING, first, first + STEP - 1)
local lastCleared = tonumber(call('HGET', META, 'cleared') or 0)

for _, lease in ipairs(leases) do
  if ARGV[5] == 'due' then
    call('ZADD', WAITING, due, lease)
    expectAt(due)
  elseif splitLease(lease) + 0 <= lastCleared then
    dropWaiting(lease)
  else
    skipped = skipped + 1
  end
end
hintScheduled()
return reply({ skipped = skipped, more = #leases == STEP })
