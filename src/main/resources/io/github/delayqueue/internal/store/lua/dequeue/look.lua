-- Needs: size dequeue/gate dequeue/request dequeue/sizes dequeue/upkeep

-- Begins a dequeue. It replies at once if the queue is stopped, needs reclaiming, or has nothing due.

-- Reading every key first also stops one of the wrong type before anything is written.
local inFlight = call('HLEN', FLIGHT)
local firstExpiry = tonumber(call('ZRANGE', LEASES, '0', '0', 'WITHSCORES')[2])
local head = call('ZRANGE', PENDING, '0', '0', 'WITHSCORES')[2]
local pendingDue = tonumber(head) or math.huge
local waitingDue = inFlight > 0 and tonumber(call('ZRANGE', WAITING, '0', '0', 'WITHSCORES')[2]) or math.huge
payloadCount = checkTally(PAYLOADS, 'payloads', payloadCount)
pendingInfoCount = checkTally(PENDING_INFO, 'marks', pendingInfoCount)

local mustReclaim = needsReclaim(inFlight, firstExpiry)
if mustReclaim and not hasReclaimed then
  return reply({ status = 'reclaim' })
end
if largest > LARGE_BYTES and mode ~= 'peek' then
  forgetLargePayloads()
end
local nextUpkeep = rememberFor ~= '0' and forgetVersions() and time + 10 or firstExpiry or math.huge

local function waitUntil(ms)
  return waitFor(math.min(ms, nextUpkeep) * 1000 - timeMicros)
end

if math.min(pendingDue, waitingDue) > time - offset then
  if not head and mode ~= 'peek' then
    cleanUpEmptyQueue(inFlight)
  end
  if failing and inFlight == 0 then
    endFailingWhenIdle()
  end
  return mustReclaim and reply({ status = 'reclaim' }) or waitUntil(math.min(pendingDue, waitingDue) + offset)
end
