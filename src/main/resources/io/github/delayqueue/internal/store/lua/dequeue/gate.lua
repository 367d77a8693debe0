-- Needs: dequeue/request lock/value

-- Returns the reply to give while the queue is locked or paused, and else nothing.
local function replyIfStopped()
  local expiry, refusal = readLock()
  if refusal then
    return refusal
  elseif expiry and expiry + 0 > time then
    return reply({ status = 'locked' })
  end
  return paused and waitFor(math.huge)
end
