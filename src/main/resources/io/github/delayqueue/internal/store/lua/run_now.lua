-- Makes an id run at once. The next run of a series stays where it is, and the id gets an extra run.
-- ARGV[5]  the id
-- ARGV[6]  the offset in ms
-- ARGV[7]  the linger in ms
-- Reply    runs: whether a run of the id is due now

local id, offset = ARGV[5], ARGV[6] + 0
local due, score, value = now() - offset, call('ZSCORE', PENDING, id), call('HGET', FLIGHT, id)
local pendingDue, held, note = dueOf(score or math.huge), value and readFlight(value), readNote(id)
-- The follow-up of a regular run will be the next run.
local followsRun = held and not held.isExtra and held.onFailure ~= REMOVED and belongsToSeries(note, held.due)

local runs = held and endWait(id, held, due)
if score and not followsRun and not isNextRun(note, pendingDue) then
  -- An id that has been due for a whole linger is handed out at once.
  if pendingDue > due - ARGV[7] then
    move(id, pendingDue, digits(due - ARGV[7]))
  end
  runs = true
elseif score and not held then
  if pendingDue > due then
    local _, version = readMark(call('HGET', MARKS, id))
    startExtraRun(id, { version = version, payload = call('HGET', PAYLOADS, id) }, due, offset)
  end
  runs = true
end
hintScheduled()
return (runs and recordedReply or reply)({ runs = runs })
