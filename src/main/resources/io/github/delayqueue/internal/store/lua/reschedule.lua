-- Needs: stamp receipt when_full due_time move read_id schedule wait

-- Moves a pending id.
-- ARGV[5]  the id
-- ARGV[6]  the time, as due_time.lua reads it
-- Reply    moved: whether the id was pending

local id = ARGV[5]
local pending = readPending(id)
if not pending then
  return reply({ moved = false })
end
local due = timeOf(ARGV[6])
move(pending, due)
-- An attempt that waits apart from this entry runs before it, and so must not be due later.
local held = call('EXISTS', WAITING) == 1 and readHeld(id)
if held then
  endWait(id, held, due)
end
hintScheduled()
return recordedReply({ moved = true })
