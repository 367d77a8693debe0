-- Needs: dequeue/request lock/value

-- Replies at once while the queue is locked or paused. A peek goes on.

if mode ~= 'peek' then
  local expiry, refusal = readLock()
  if refusal then
    return refusal
  elseif expiry and expiry + 0 > time then
    return reply({ status = 'locked' })
  elseif paused then
    return waitFor(math.huge)
  end
end
