-- Needs: clock end_attempt flight lease read_id wait

-- ARGV[5]  the consumer's offset in ms
-- ARGV[6]  the queue's rule for repeats

local reclaimed, died = 0, {}

-- Ends the attempt of an id in flight, unless a lease covers it. The size of its batch may be unknown.
local function takeBack(id, held, batchSize)
  if isLeased(held.token, id) then
    return
  elseif held.onFailure == REMOVED then
    stopWaiting(ownLease(held.token, id))
  elseif waitsUntil(id, held) then
    -- Nobody holds this one. It goes on waiting for a consumer.
    call('ZADD', LEASES, digits(now() + 60000), ownLease(held.token, id))
    return
  end
  local terms = { batchSize = batchSize, offset = ARGV[5] + 0, restarts = ARGV[6] == 'restart' }
  if endAttempt(id, held, terms, EXPIRE) == DIE then
    died[#died + 1] = id
  end
  leaveFlight()
  reclaimed = reclaimed + 1
end
