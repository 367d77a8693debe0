-- Needs: stamp receipt tool/unless_full not_while_migrating clock combine flight letter read_id restore run_info
-- Needs: schedule version wait tool/given_run

-- Stores ids that come from a file or from another queue. Putting an id twice changes nothing more.
-- ARGV[5]  onwards, for each id: the id, its newest run, and an earlier one, as in given_run.lua
-- Reply    results: one character for as many ids as fit the byte budget: n (new), m (merged with what the
--          queue had), or s (stale, because the queue knows a newer version)

local NO_ROOM = 'this extra run arrived while its id had another attempt'

local results, bytes = {}, 0

-- A retry and every run of a series may have the version that is remembered.
local function isStale(id, run, held, isOfSeries)
  if run.version == '' then
    return false
  end
  return isRemembered(run.version, call('HGET', VERSIONS, id), run.attempts > 0 or isOfSeries)
    or held and isOutranked(run.version, held.version)
end

-- What the queue has is newer, unless versions say otherwise. Of two due times the later one holds, so
-- that neither is early. Returns that time, and whether the entry has taken the run's attempts.
local function merge(id, run, held)
  local pending = readPending(id)
  local takesTries = hasTries(run) and run.attempts > (pending and tonumber(pending.attempts) or -1)
  local due = pending and math.max(run.due, pending.due) or run.due
  restore(id, run.payload and held and replaces(held, run) and held or run, pending, due,
    takesTries and digits(run.attempts) or nil, true)
  return due, takesTries
end

-- Puts a run that is not extra, and any attempt that came before it. Returns false if it is stale.
local function putEntry(id, newest, earlier, inFlight)
  local hasAttempt = inFlight and not inFlight.isExtra
  local held = hasAttempt and inFlight.onFailure ~= REMOVED and inFlight
  local isOfSeries = newest.mark ~= 'none' or earlier and earlier.mark ~= 'none'
  if isStale(id, newest, held, isOfSeries) then
    return false
  end
  local before = readPending(id)
  local info = (before or hasAttempt) and readRunInfo(id) or parseRunInfo(nil)
  local markedAttempt = held and belongsToSeries(info, held.due) and held
  local isNext = newest.mark == 'next' or before and isNextRun(info, before.due)
  local isMarked = isOfSeries or before and belongsToSeries(info, before.due)

  local due, takesTries = merge(id, newest, held)
  local tried, waits = takesTries and newest, false
  local isHereAlready = earlier and held and waitsUntil(id, held) == earlier.due
  if earlier and not isHereAlready and not isStale(id, earlier, held, isOfSeries) then
    waits = not inFlight and due > math.max(earlier.due, (now()))
    if waits then
      putWaiting(id, earlier)
      tried, markedAttempt = earlier, earlier.mark ~= 'none' and earlier
    else
      due, takesTries = merge(id, earlier, held)
      tried = takesTries and earlier or tried
    end
  end

  if tried and not hasAttempt then
    keepTries(info, tried)
  end
  info.series = markedAttempt and digits(markedAttempt.due) or isMarked and digits(due) or ''
  if isNext and not markedAttempt then
    info.rule, info.due = SERIES, digits(due)
  elseif hasAttempt or waits then
    -- The attempt in flight must not take this run with it to an earlier time.
    info.rule, info.due = CHOSEN, digits(due)
  else
    info.rule, info.due = '', ''
  end
  writeRunInfo(id, info)
  return true
end

-- An extra run is never pending, and an id has room for one attempt. So beside an attempt that does not do its
-- work it becomes a letter, whose token is the same when it is put again. Returns false if it is stale.
local function putExtraRun(id, run, inFlight)
  if isStale(id, run, false, true) then
    return false
  elseif not inFlight then
    local info = parseRunInfo(nil)
    info.token = putWaiting(id, run)
    keepTries(info, run)
    writeRunInfo(id .. EXTRA_SUFFIX, info)
  elseif inFlight.onFailure == REMOVED or not replaces(inFlight, run) then
    run.token, run.attempt, run.isOfSeries = math.max(0, run.due), digits(run.attempts), true
    writeLetter(id, run, NO_ROOM, (now()))
  end
  return true
end

local function put(id, newest, earlier)
  local inFlight, size = readHeld(id)
  bytes = bytes + size
  local isNew = not inFlight and not call('ZSCORE', PENDING, id)
  local extra = newest.isExtra and newest or earlier and earlier.isExtra and earlier
  local hasEntry = newest ~= extra and putEntry(id, newest, not extra and earlier, inFlight)
  local hasExtraRun = extra and putExtraRun(id, extra, inFlight)
  return not hasEntry and not hasExtraRun and 's' or isNew and 'n' or 'm'
end

for at = 5, #ARGV, 15 do
  results[#results + 1] = put(ARGV[at], runAt(at + 1), runAt(at + 8))
  if bytes > BYTE_BUDGET then
    break
  end
end
hintScheduled()
return recordedReply({ results = table.concat(results) })
