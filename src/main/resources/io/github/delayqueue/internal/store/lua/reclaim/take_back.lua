local EXPIRED = 'the lease expired'
local reclaimed, died = 0, {}

-- Ends the attempt of an id in flight, unless a lease covers it.
local function takeBack(id, held)
  local lease = ownLease(held.token, id)
  if isLeased(held.token, id) then
    return
  elseif held.onFailure ~= REMOVED and call('ZSCORE', WAITING, lease) then
    -- Nobody holds this one. It goes on waiting for a consumer.
    call('ZADD', LEASES, digits(now() + 60000), lease)
    return
  end
  local note, waits = readNote(id), false
  local next = note.token == held.token and note.next
  if held.onFailure == REMOVED then
    call('ZREM', WAITING, lease)
    call('HDEL', NOTES, id)
  elseif held.onFailure == DIES or next then
    die(id, held, EXPIRED, next)
    died[#died + 1] = id
  else
    note.failed = ''
    waits = retry(id, held, held.due, note)
  end
  reclaimed = reclaimed + 1
  if not waits then
    unpark({ id })
    call('HDEL', FLIGHT, id)
  end
end
