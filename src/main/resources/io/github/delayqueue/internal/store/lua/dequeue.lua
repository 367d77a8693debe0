-- Needs: stamp receipt when_full not_while_migrating tally dequeue/attempts dequeue/probe dequeue/rate_limit
-- Needs: dequeue/read_due dequeue/request dequeue/split dequeue/take dequeue/look

-- Checks the lock, then hands out the next batch. dequeue/request.lua lists the arguments.
-- Reply  status, which is one of:
--          locked
--          again    follow-ups were parked, or extra runs merged
--          reclaim  run reclaim.lua
--          waiting  run dequeue_waiting.lua
--          alone    the next id needs a worker that is idle
--          wait     with the micros until another look is worthwhile
--          batch    with its token, the time in ms, rows, payloads, attempts, versions, firstDues,
--                   failedAts, extras, and whether it must run alone

local isWaiting, rank = waitingDue <= pendingDue or linger > 0 and waitingDue <= time - offset, nil
if probePlace then
  isWaiting, rank = placeProbe()
end
if isWaiting then
  return reply({ status = 'waiting' })
end

local batch = rank and readProbe(rank) or readDue(head, batchSize, inFlight)
if inFlight > 0 and findFollowUps(batch.ids) then
  batch = parkFollowUps(rank and batch or readDue(head, math.min(1000, batchSize + 300), inFlight))
  -- With the follow-ups out of the way, a waiting attempt may come first.
  if batch.count == 0 or not rank and waitingDue <= batch.rows[2] + 0 then
    return reply({ status = 'again' })
  elseif #batch.toMerge > 0 then
    mergeExtraRuns(batch.toMerge)
    return reply({ status = 'again' })
  end
end

-- Adds that fill the batch send no hint, so a lingering consumer looks again a few times.
local lingerEnd = batch.rows[2] + offset + linger
if batch.count < batchSize and lingerEnd > time then
  return waitUntil(math.min(lingerEnd, waitingDue + offset, time + math.max(10, linger / 10)))
end

local rateWait = rate > 0 and mode ~= 'peek' and limitByRate(batch)
if rateWait then
  return waitFor(rateWait)
end
if pendingInfoCount > 0 then
  readAttempts(batch)
end
if batch.hasRetries then
  readEarlierTries(batch)
end
if mode ~= 'poll' and (batch.hasRetries or maxAttempts == 1) then
  limitByAttempts(batch)
end
if payloadCount > 0 then
  readPayloads(batch)
end

return handOut(batch, inFlight, function()
  call('ZREMRANGEBYRANK', PENDING, digits(batch.firstRank), digits(batch.firstRank + batch.count - 1))
  if batch.payloads then
    tallied('HDEL', PAYLOADS, unpack(batch.ids))
  end
  if batch.attempts then
    tallied('HDEL', PENDING_INFO, unpack(batch.ids))
  end
  if mode == 'claim' then
    dropEarlierLives(batch)
  end
end)
