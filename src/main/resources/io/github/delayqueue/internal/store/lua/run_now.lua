-- Needs: stamp receipt when_full clock flight move read_id run_info schedule wait

-- Makes an id run at once. The next run of a series stays where it is, and the id gets an extra run.
-- ARGV[5]  the id
-- ARGV[6]  the offset in ms
-- ARGV[7]  the linger in ms
-- Reply    runs: whether a run of the id is due now

local id, offset = ARGV[5], ARGV[6] + 0
local due, pending, held, info = now() - offset, readPending(id), readHeld(id), readRunInfo(id)
-- The follow-up of a regular run will be the next run.
local followsRun = held and not held.isExtra and held.onFailure ~= REMOVED and belongsToSeries(info, held.due)

local runs = held and endWait(id, held, due)
if pending and not followsRun and not isNextRun(info, pending.due) then
  -- An id that has been due for a whole linger is handed out at once.
  if pending.due > due - ARGV[7] then
    move(pending, digits(due - ARGV[7]))
  end
  runs = true
elseif pending and not held then
  if pending.due > due then
    startExtraRun(id, { version = pending.version, payload = payloadOf(pending) }, due, offset)
  end
  runs = true
end
hintScheduled()
return (runs and recordedReply or reply)({ runs = runs })
