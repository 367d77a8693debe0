-- Needs: health score stamp dequeue/request

-- The checks and repairs that come with a dequeue.

-- Returns the length of PAYLOADS or PENDING_INFO, and corrects its tally.
local function checkTally(key, field, tally)
  local length = call('HLEN', key)
  if length ~= tally then
    lostKey = length < tally and key or lostKey
    call('HSET', META, field, length)
  end
  return length
end

-- Whether a lease has expired, a sweep is under way, or one of FLIGHT and LEASES has been lost.
local function needsReclaim(inFlight, firstExpiry)
  if inFlight > 0 then
    return sweep or not firstExpiry or firstExpiry <= time
  end
  return sweep or firstExpiry or anyIsParked()
end

-- What is left beside an empty sorted set belongs to ids that a bare ZREM took.
local function cleanUpEmptyQueue(inFlight)
  if payloadCount + pendingInfoCount > 0 or largest > 0 and inFlight == 0 then
    call('UNLINK', PAYLOADS, PENDING_INFO)
    call('HSET', META, 'payloads', '0', 'marks', '0', 'largest', inFlight > 0 and largest or 0)
  end
  if inFlight == 0 and call('EXISTS', RUN_INFO, CLAIMS, WAITING, LARGE) > 0 then
    call('UNLINK', RUN_INFO, CLAIMS, WAITING, LARGE)
  end
  if GROUPED then
    if inFlight == 0 then
      call('UNLINK', GROUP_IDS, GROUP_TURNS, GROUP_HELD)
    end
  end
end

-- Forgets a few of the versions whose time is over. Returns whether more are left.
local function forgetVersions()
  local ids = call('ZRANGE', FORGETTING, '-inf', digits(time), 'BYSCORE', 'LIMIT', '0', '1000')
  if #ids > 0 then
    call('HDEL', VERSIONS, unpack(ids))
    call('ZREMRANGEBYRANK', FORGETTING, '0', #ids - 1)
  end
  return #ids == 1000
end

-- A queue is no longer failing once it has nothing to try, five minutes after its last retry was due.
local function endFailingWhenIdle()
  local _, _, retryAt = readFailing(failing)
  if time - offset > retryAt + 300000 then
    call('HDEL', META, 'failing')
  end
end
