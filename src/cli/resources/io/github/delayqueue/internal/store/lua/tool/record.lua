-- Needs: counter flight read_id run_info

-- A run, as the tool reads it:
--   due, attempts (those used), version, payload
--   mark      'next' or 'regular' for a run of a series, 'extra' for an extra run, or 'none'
--   firstDue  the due time of its first attempt, if it has been tried
--   crashed   whether its last attempt ended with an expired lease
local function runOf(due, attempts, version, payload)
  return { due = string.format('%.17g', due), attempts = attempts, version = version, payload = payload, mark = 'none' }
end

local function addEarlierTries(run, info)
  run.firstDue = wasTried(info, run.attempts + 1) and info.firstDue ~= '' and info.firstDue
  run.crashed = run.attempts > 0 and tonumber(info.failed) ~= run.attempts
end

-- All that a queue holds for one id, dead letters aside, or nil if it is neither pending nor in flight:
--   id, size     the id, and the bytes that were read
--   pending      its pending run
--   attempt      the run that is in flight, as it would come back after a release
--   token        the token of that attempt, and isHeld: whether it has a holder, or only waits for its time
--   fingerprint  changes whenever the runs do
local function recordOf(id)
  local pending, held = readPending(id), readHeld(id)
  held = held and held.onFailure ~= REMOVED and held
  if not pending and not held then
    return nil
  end
  local record, state, info = { id = id }, '', readRunInfo(id)
  local isRegular = held and not held.isExtra
  local attemptIsMarked = isRegular and belongsToSeries(info, held.due)

  if pending then
    local run = runOf(pending.due, tonumber(pending.attempts) or 0, pending.version, payloadOf(pending))
    if not attemptIsMarked and belongsToSeries(info, pending.due) then
      run.mark = isNextRun(info, pending.due) and 'next' or 'regular'
    end
    if not isRegular and pending.attempts ~= '' then
      addEarlierTries(run, info)
    end
    record.pending = run
    state = table.concat({ run.due, run.mark, pending.attempts, pending.version, pending.latest }, ' ')
      .. (run.payload and ' +' .. run.payload or '')
  end

  if held then
    if COUNTERS then
      held.payload = freezeCounter(held.payload, held.token)
    end
    local waits = waitsUntil(id, held)
    local run = runOf(waits or held.due, held.attempt - (waits and 0 or 1), held.version, held.payload)
    if held.isExtra then
      run.mark = 'extra'
    elseif attemptIsMarked then
      run.mark = not pending and isNextRun(info, held.due) and 'next' or 'regular'
    end
    addEarlierTries(run, readRunInfo(runInfoField(id, held)))
    record.attempt, record.token, record.isHeld = run, held.token, not waits
    state = formatFlight(held.token, run.due, held.attempt, held.onFailure, held.version, held.payload) .. ' ' .. state
  end
  record.size, record.fingerprint = #state, redis.sha1hex(state)
  return record
end
