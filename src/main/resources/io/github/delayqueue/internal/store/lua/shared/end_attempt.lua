-- Needs: claim clock flight health letter read_id restore run_info schedule score version wait counter group

-- What becomes of an id whose attempt is over. Every attempt ends here: one by one in endAttempt, or with
-- its whole lease in ackWholeLease. A script then calls leaveFlight, and at its end recordEndings.
--
-- The `terms` of an attempt are the consumer's `offset` in ms, whether an add `restarts` the queue's delay, and
-- the `batchSize` that it was claimed with, if that is known.

-- The ways to end, with the letters of settle.lua, which lists what each takes. Any other is a retry that uses
-- no attempt.
local ACK, ACK_AND_RECUR, DIE, RELEASE, EXPIRE = 'a', 'n', 'd', 'l', 'e'
local RETRY, PROBE_RETRY, SNOOZE = 'r', 'p', 'z'

local LEASE_EXPIRED, USUAL_BATCH_SIZE = 'the lease expired', 200

-- For leaveFlight: the ids whose attempts have ended, those that leave FLIGHT, and fields of RUN_INFO to delete.
local ended, leaving, forgotten = {}, {}, {}
local acked, ackedVersions, lastRetryAt, failureTime = {}, {}, 0, nil

-- An extra run waits apart, unless the pending entry is due by the time it comes back.
local function extraRunComesBack(id, held, terms, due, attempts, info)
  local pending = readPending(id)
  if pending and pending.due <= math.max(due, now() - terms.offset) then
    mergeExtraRun(id, held, pending)
    return false
  end
  info.token, info.next = startWaiting(id, held, due, attempts, terms.offset), ''
  writeRunInfo(id .. EXTRA_SUFFIX, info)
  -- A consumer with a lower offset may have parked the entry while the run was held.
  unpark({ id })
  return true
end

-- The id comes back at `due`. If it has a follow-up that is not due by then, the rule that gave the
-- follow-up its time decides. Returns whether the attempt waits in FLIGHT.
local function comeBack(id, held, terms, due, attempts, info)
  if held.isExtra then
    return extraRunComesBack(id, held, terms, due, attempts, info)
  end
  if COUNTERS then
    -- Its increments never merge with later ones, since its write may have been committed.
    held.payload = freezeCounter(held.payload, held.token)
    startWaiting(id, held, due, attempts, terms.offset)
    writeRunInfo(id, info)
    return true
  end
  local followUp = readPending(id)
  local rule = followUp and followUp.due > math.max(due, now() - terms.offset)
    and (terms.restarts and RESTARTED or info.due == digits(followUp.due) and info.rule)
  local waits = rule == CHOSEN or rule == SERIES
  due = rule == RESTARTED and followUp.due or due
  if belongsToSeries(info, held.due) or not waits and followUp and belongsToSeries(info, followUp.due) then
    info.series = digits(due)
  end
  if waits then
    startWaiting(id, held, due, attempts, terms.offset)
  else
    info.rule, info.due = '', ''
    restore(id, held, followUp, due, attempts, rule == RESTARTED)
  end
  info.token, info.next = '', ''
  writeRunInfo(id, info)
  return waits
end

-- The time of a failure compares with tokens: a claim that comes later has a greater one. From the second
-- failure on, the next batch is a quarter of the one that failed, unless `batchSize` is nil.
local function recordFailedTry(info, attempt, batchSize)
  if batchSize and (attempt > 1 or info.failedAt ~= '') then
    info.mostInBatch = digits(math.ceil(batchSize / 4))
  end
  failureTime = failureTime or digits(math.max(call('HGET', META, 'token') or 0, (select(2, now()))))
  info.failedAt = failureTime
end

-- The id was tried, and comes back after `delay`, or at its due time if there is none.
local function tryAgain(id, held, terms, ending, delay, info)
  local attempts = (ending == RETRY or ending == EXPIRE) and held.attempt or held.attempt - 1
  local due = delay and now() + delay or held.due
  -- What an earlier life of the id has left is dropped.
  if not wasTried(info, held.attempt) then
    info.firstDue, info.failedAt, info.mostInBatch = string.format('%.17g', held.due), '', ''
  end
  info.failed = ending == EXPIRE and '' or digits(attempts)
  if ending == EXPIRE then
    recordFailedTry(info, held.attempt, terms.batchSize or tonumber(info.mostInBatch) or USUAL_BATCH_SIZE)
  elseif ending ~= SNOOZE then
    recordFailedTry(info, held.attempt, ending ~= PROBE_RETRY and terms.batchSize)
    lastRetryAt = math.max(lastRetryAt, due)
  end
  return comeBack(id, held, terms, due, attempts, info)
end

-- Makes a recurring id pending for its next run. A follow-up takes the place of that run.
local function recur(id, held, nextRun)
  local followUp = readPending(id)
  local due = followUp and followUp.due or tonumber(nextRun)
  restore(id, held, followUp, due, nil, true)
  markNextRun(id, due)
end

-- The `nextRun` is a due time, '-' if the series is over, '?' if the function that gives it has failed, and
-- empty if the consumer has no such function.
local function die(id, held, reason, nextRun, info)
  held.isOfSeries = held.isExtra or nextRun ~= '' or belongsToSeries(info, held.due)
  writeLetter(id, held, reason, (now()))
  call('HDEL', RUN_INFO, runInfoField(id, held))
  if held.isExtra then
    return
  elseif tonumber(nextRun) or nextRun == '?' and call('ZSCORE', PENDING, id) then
    recur(id, held, nextRun)
  elseif nextRun == '?' then
    writeStop(id, held.token, wasTried(info, held.attempt) and tonumber(info.firstDue) or held.due)
  end
end

-- Ends one attempt, with the one or two arguments that its `ending` takes. Returns how it has ended: an
-- expiry may be a death, and an id that was removed gives REMOVED for anything but an ack.
local function endAttempt(id, held, terms, ending, first, second)
  local isAck, waits = ending == ACK or ending == ACK_AND_RECUR, false
  if isAck then
    acked[#acked + 1], ackedVersions[#acked + 1] = id, held.version
  end
  if ending == ACK or held.onFailure == REMOVED then
    forgotten[#forgotten + 1] = runInfoField(id, held)
    ending = isAck and ending or REMOVED
  elseif ending == ACK_AND_RECUR then
    recur(id, held, first)
  else
    local info = readRunInfo(runInfoField(id, held))
    local lastRunNext = info.token == held.token and info.next
    if ending == EXPIRE and (held.onFailure == DIES or lastRunNext) then
      ending, first, second = DIE, LEASE_EXPIRED, lastRunNext or ''
    end
    if ending == DIE then
      die(id, held, first, second, info)
    elseif ending == RELEASE then
      waits = comeBack(id, held, terms, held.due, held.attempt - 1, info)
    else
      waits = tryAgain(id, held, terms, ending, first, info)
    end
  end
  if GROUPED then
    ended[#ended + 1] = id
  end
  leaving[#leaving + 1] = not waits and id or nil
  return isAck and ACK or ending
end

-- Takes the ids whose attempts have ended out of FLIGHT, and lets their follow-ups fall due.
local function leaveFlight()
  if GROUPED then
    freeSlots(ended)
    ended = {}
  end
  if #forgotten > 0 then
    call('HDEL', RUN_INFO, unpack(forgotten))
    forgotten = {}
  end
  if #leaving > 0 then
    unpark(leaving)
    call('HDEL', FLIGHT, unpack(leaving))
    leaving = {}
  end
end

-- The `lastError` is nil if no attempt has failed. Acked versions are remembered for `rememberFor` ms.
local function recordEndings(lastError, rememberFor)
  if lastError then
    recordFailure(lastError, lastRetryAt)
  end
  if #acked > 0 then
    recordSuccess()
    if rememberFor ~= '0' then
      remember(acked, ackedVersions, #acked, rememberFor)
    end
  end
  hintScheduled()
end

-- Does all of the above for an ACK of each of the `count` ids of a lease that has just left LEASES. It looks
-- at no id on its own, and calls the functions `ids` and `versions` only if it needs their lists.
local function ackWholeLease(token, count, ids, versions, rememberFor)
  if rememberFor ~= '0' then
    remember(ids(), versions(), count, rememberFor)
  end
  -- With one worker thread this lease is all that is in flight, and dropping the keys is much cheaper.
  -- They hold one batch, so UNLINK would spend more on waking its thread than it saves.
  if call('HLEN', FLIGHT) == count and call('EXISTS', LEASES) == 0 then
    call('DEL', FLIGHT, CLAIMS)
  else
    dropClaim(token)
    lostKey = call('HDEL', FLIGHT, unpack(ids())) < count and FLIGHT
  end
  if call('EXISTS', RUN_INFO) == 1 then
    call('HDEL', RUN_INFO, unpack(ids()))
  end
  recordSuccess()
  if GROUPED then
    freeSlots(ids())
  end
  if GROUPED or anyIsParked() then
    unpark(ids())
    hintScheduled()
  end
end
