-- Needs: stamp entry read_id

-- Looks up one pending id.
-- ARGV[5]  the id
-- ARGV[6]  'entry' for all of it, or 'due' to leave out its payload
-- Reply    the entry, with its next attempt, or nothing if the id is not pending

local pending = readPending(ARGV[5])
if not pending then
  return reply({})
end
return reply(pendingEntry(pending, ARGV[6] == 'entry' and payloadOf(pending)))
