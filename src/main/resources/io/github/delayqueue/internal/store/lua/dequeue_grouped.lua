-- Needs: stamp receipt when_full not_while_migrating group tally dequeue/attempts dequeue/indexed dequeue/look
-- Needs: dequeue/rate_limit dequeue/runs dequeue/split dequeue/take dequeue/turns

-- Claims tasks of a grouped queue: one of each group in line, round after round. Its arguments are those of
-- dequeue/request.lua and dequeue/turns.lua, and its reply is that of dequeue.lua.

if inFlight == 0 then
  freeAllSlots()
end
wakeGroups()

-- This changes no lane that has a run, since later steps may cut the batch.
local function chooseRuns(lanes)
  local runs, hasWholeLine, round = {}, #lanes < batchSize, 1
  while #lanes > 0 and (round == 1 or hasWholeLine) do
    local goOn = {}
    for _, lane in ipairs(lanes) do
      if #runs == batchSize or not isWithinBudget() then
        return runs
      end
      local run = round <= math.min(lane.slots, lane.tokens) and nextRun(lane)
      if run then
        runs[#runs + 1], goOn[#goOn + 1] = run, lane
      elseif round == 1 then
        endTurn(lane)
      end
    end
    lanes, round = goOn, round + 1
  end
  return runs
end

local lanes = nextLanes()
local runs = chooseRuns(lanes)
if #runs == 0 then
  if #lanes > 0 or mendIndex() then
    return reply({ status = 'again' })
  end
  recordIfCaughtUp()
  local nextTurn = call('ZRANGE', GROUP_TURNS, '0', '0', 'WITHSCORES')[2] or BLOCKED
  return mustReclaim and reply({ status = 'reclaim' }) or waitUntil(nextTurn + offset)
end

local batch = batchOf(runs)
-- The run that passed the byte budget is left for the next batch.
if bytesRead > BYTE_BUDGET and batch.count > 1 then
  batch.count = batch.count - 1
end
local rateWait = rate > 0 and limitByRate(batch)
if rateWait then
  return waitFor(rateWait)
end
if batch.hasRetries then
  readEarlierTries(batch)
end
if batch.hasRetries or maxAttempts == 1 then
  limitByAttempts(batch)
end

return handOut(batch, inFlight, function()
  local members, slots, pendingIds = {}, {}, {}
  for i = 1, batch.count do
    local run = runs[i]
    members[i], slots[2 * i - 1], slots[2 * i] = run.member, '0', heldMember(run.id)
    run.lane.taken, run.lane.last = run.lane.taken + 1, run
    if run.token then
      takeWaiting(run)
    else
      pendingIds[#pendingIds + 1] = run.id
    end
  end
  call('ZREM', GROUP_IDS, unpack(members))
  call('ZADD', GROUP_HELD, unpack(slots))
  if #pendingIds > 0 then
    call('ZREM', PENDING, unpack(pendingIds))
    tallied('HDEL', PAYLOADS, unpack(pendingIds))
    tallied('HDEL', PENDING_INFO, unpack(pendingIds))
  end
  dropEarlierLives(batch)
  -- The groups go to the end of the line in the order of their last runs.
  for i = 1, batch.count do
    if runs[i].lane.last == runs[i] then
      endTurn(runs[i].lane)
    end
  end
  forgetRates()
  recordIfCaughtUp()
end)
