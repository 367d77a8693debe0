-- Needs: clock flight lease read_id run_info schedule size group

-- An attempt that must not merge with its follow-up waits in FLIGHT, with a new token that nobody
-- holds. WAITING has its due time. Its lease ends soon after that, when the first release merges the two.
-- An extra run always waits so. It is never in PENDING, where an add could join it unseen.

-- Returns the token.
local function startWaiting(id, old, due, attempts, offset)
  local token, dueText = nextToken(), digits(due) .. (old.isExtra and EXTRA_MARK or '')
  call('HSET', FLIGHT, id, formatFlight(token, dueText, digits(attempts), COMES_BACK, old.version, old.payload))
  call('ZADD', WAITING, digits(due), ownLease(token, id))
  call('ZADD', LEASES, digits(math.max(now(), due + offset) + 1000), ownLease(token, id))
  if GROUPED then
    reindex(id, AS_WAITING, nil, due)
  end
  expectAt(due)
  return token
end

-- Gives an id that is not in flight an extra run, with the payload and the version of `run`.
local function startExtraRun(id, run, due, offset)
  local info = parseRunInfo(nil)
  info.token = startWaiting(id, { isExtra = true, version = run.version, payload = run.payload }, due, 0, offset)
  writeRunInfo(id .. EXTRA_SUFFIX, info)
  recordSize(id, #(run.payload or ''))
end

-- The member of WAITING for the id's extra run, or false. Unlike a look at FLIGHT, this reads no payload.
local function waitingExtraRun(id)
  local lease = ownLease(readRunInfo(id .. EXTRA_SUFFIX).token, id)
  return call('ZSCORE', WAITING, lease) and lease
end

-- Makes an attempt due by `due` if it is waiting, and returns whether it is.
local function endWait(id, held, due)
  local before = waitsUntil(id, held)
  if held.onFailure == REMOVED or not before then
    return false
  end
  call('ZADD', WAITING, 'LT', digits(due), ownLease(held.token, id))
  if GROUPED then
    reindex(id, AS_WAITING, before, math.min(before, due))
  end
  expectAt(due)
  return true
end

-- Takes a member out of WAITING, and returns whether it was there.
local function stopWaiting(lease)
  if GROUPED then
    local _, id = splitLease(lease)
    reindex(id, AS_WAITING, call('ZSCORE', WAITING, lease), nil)
  end
  return call('ZREM', WAITING, lease) == 1
end

-- Drops a waiting attempt. Without its lease, the id in FLIGHT may be another attempt by now.
local function dropWaiting(lease)
  stopWaiting(lease)
  if call('ZREM', LEASES, lease) == 1 then
    local _, id = splitLease(lease)
    call('HDEL', FLIGHT, id)
    unpark({ id })
  end
end
