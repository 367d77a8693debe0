-- Moves a pending id.
-- ARGV[5]  the id
-- ARGV[6]  the time, as due_time.lua reads it
-- Reply    moved: whether the id was pending

local id = ARGV[5]
local score = call('ZSCORE', PENDING, id)
if not score then
  return reply({ moved = false })
end
local due = timeOf(ARGV[6])
move(id, dueOf(score), due)
-- An attempt that waits apart from this entry runs before it, and so must not be due later.
local value = call('EXISTS', WAITING) == 1 and call('HGET', FLIGHT, id)
if value then
  endWait(id, readFlight(value), due)
end
hintScheduled()
return recordedReply({ moved = true })
