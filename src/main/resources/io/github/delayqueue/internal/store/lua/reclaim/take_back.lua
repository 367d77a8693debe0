local EXPIRED, USUAL_BATCH_SIZE = 'the lease expired', 200
local reclaimed, died = 0, {}

-- Ends the attempt of an id in flight, unless a lease covers it. The size of its batch may be unknown.
local function takeBack(id, held, batchSize)
  local lease = ownLease(held.token, id)
  if isLeased(held.token, id) then
    return
  elseif held.onFailure ~= REMOVED and call('ZSCORE', WAITING, lease) then
    -- Nobody holds this one. It goes on waiting for a consumer.
    call('ZADD', LEASES, digits(now() + 60000), lease)
    return
  end
  local note, waits = readNote(noteName(id, held)), false
  local next = note.token == held.token and note.next
  if held.onFailure == REMOVED then
    call('ZREM', WAITING, lease)
    call('HDEL', NOTES, noteName(id, held))
  elseif held.onFailure == DIES or next then
    die(id, held, EXPIRED, next or '')
    died[#died + 1] = id
  else
    note = noteAfterTry(id, held, held.attempt)
    noteFailure(note, held.attempt, batchSize or tonumber(note.mostInBatch) or USUAL_BATCH_SIZE)
    note.failed = ''
    waits = comeBack(id, held, held.due, held.attempt, note)
  end
  reclaimed = reclaimed + 1
  if not waits then
    unpark({ id })
    call('HDEL', FLIGHT, id)
  end
end
