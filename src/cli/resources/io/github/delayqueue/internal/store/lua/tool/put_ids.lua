-- Needs: stamp receipt tool/unless_full not_while_migrating clock combine flight read_id restore run_info schedule
-- Needs: size version wait

-- Stores ids that come from a file or from another queue. Putting an id twice changes nothing more.
-- ARGV[5]  onwards, for each id: the id; flags, s if it recurs and c if its last lease expired; its first due
--          time or empty; its newest run; and an earlier attempt, whose due time is empty if there is none.
--          A run is four arguments: the due time, the attempts used, the version, and '+' and any payload
-- Reply    results: one character for as many ids as fit the byte budget: n (new), m (merged with what the
--          queue had), or s (stale, because the queue knows a newer version)

local results, bytes = {}, 0

local function runAt(at)
  return ARGV[at] ~= '' and {
    due = ARGV[at] + 0, attempts = ARGV[at + 1] + 0, version = ARGV[at + 2],
    payload = ARGV[at + 3] ~= '' and string.sub(ARGV[at + 3], 2),
  }
end

-- A retry and every run of a series may have the version that is remembered.
local function isStale(id, run, held, recurs)
  if run.version == '' then
    return false
  end
  local remembered = rememberedIn(call('HGET', VERSIONS, id))
  return run.version < remembered or run.version == remembered and run.attempts == 0 and not recurs
    or held and isOutranked(run.version, held.version)
end

-- What the queue has is newer, unless versions say otherwise. Of two due times the later one holds, so
-- that neither is early.
local function merge(id, run, held)
  local pending = readPending(id)
  local used = pending and tonumber(pending.attempts) or 0
  local due = pending and math.max(run.due, pending.due) or run.due
  restore(id, run.payload and held and replaces(held, run) and held or run, pending, due,
    run.attempts > used and digits(run.attempts) or nil, true)
  return due, run.attempts > used
end

local function put(id, flags, firstDue, newest, earlier)
  local inFlight, size = readHeld(id)
  local held, recurs = inFlight and inFlight.onFailure ~= REMOVED and inFlight, string.find(flags, 's')
  bytes = bytes + size
  if isStale(id, newest, held, recurs) then
    return 's'
  end
  local isNew = not inFlight and not call('ZSCORE', PENDING, id)
  local info = isNew and parseRunInfo(nil) or readRunInfo(id)
  local due, tookAttempts = merge(id, newest, held)

  local isHereAlready = earlier and held and waitsUntil(id, held) == earlier.due
  local waits = false
  if earlier and not isHereAlready and not isStale(id, earlier, held, recurs) then
    waits = not inFlight and due > math.max(earlier.due, (now()))
    if waits then
      startWaiting(id, earlier, earlier.due, earlier.attempts, 0)
      recordSize(id, earlier.payload and #earlier.payload or 0)
      tookAttempts = earlier.attempts > 0
    else
      due, tookAttempts = merge(id, earlier, held)
    end
  end

  if tookAttempts and not inFlight then
    info.firstDue, info.failed = firstDue, string.find(flags, 'c') and '' or digits((earlier or newest).attempts)
  end
  if recurs or info.rule == SERIES then
    info.rule, info.due = SERIES, digits(due)
  elseif inFlight or waits then
    -- The attempt in flight must not take this run with it to an earlier time.
    info.rule, info.due = CHOSEN, digits(due)
  end
  writeRunInfo(id, info)
  return isNew and 'n' or 'm'
end

for at = 5, #ARGV, 11 do
  results[#results + 1] = put(ARGV[at], ARGV[at + 1], ARGV[at + 2], runAt(at + 3), runAt(at + 7))
  if bytes > BYTE_BUDGET then
    break
  end
end
hintScheduled()
return recordedReply({ results = table.concat(results) })
