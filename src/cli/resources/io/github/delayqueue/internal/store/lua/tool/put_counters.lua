-- Needs: stamp receipt tool/unless_full not_while_migrating combine counter read_id restore run_info schedule
-- Needs: tool/given_run tool/sequence

-- Stores the ids of a file in a counter queue that was empty, and is paused. What an id has there already comes
-- from a producer, so it is newer and counts too.
-- ARGV[5]  onwards: as in put_ids.lua. A run whose value has a sequence is frozen
-- Reply    results: one character for as many ids as fit the byte budget: n (new), m (met what a producer has
--          added), or x (left out, because the id is in flight or its sums would pass their limits)

local results, bytes = {}, 0

local function put(id, newest, earlier)
  local isFrozen = sequenceOf(newest.payload) ~= 0
  local frozen, open = isFrozen and newest or earlier, not isFrozen and newest
  local pending = readPending(id)
  bytes = bytes + call('HSTRLEN', PAYLOADS, id)
  if call('HEXISTS', FLIGHT, id) == 1
    or open and pending and select(2, combineCounters(open.payload, payloadOf(pending))) then
    return 'x'
  end
  if frozen then
    passSequence(frozen.payload)
    putWaiting(id, frozen)
  end
  if open then
    local due = pending and math.max(open.due, pending.due) or open.due
    restore(id, open, pending, due, hasTries(open) and digits(open.attempts) or nil, true)
  end
  local info = parseRunInfo(nil)
  keepTries(info, frozen or open)
  writeRunInfo(id, info)
  return pending and 'm' or 'n'
end

for at = 5, #ARGV, 15 do
  results[#results + 1] = put(ARGV[at], runAt(at + 1), runAt(at + 8))
  if bytes > BYTE_BUDGET then
    break
  end
end
hintScheduled()
return recordedReply({ results = table.concat(results) })
