-- Needs: flight group lease read_id restore score wait dequeue/look dequeue/runs dequeue/turns

-- Reads the runs that the index of a grouped queue names, and mends the index where it is wrong.

local bytesRead, repairs = 0, 0

local function isWithinBudget()
  return bytesRead < BYTE_BUDGET and repairs < 200
end

-- Takes out a member that names no run which can be handed out, and does what its id needs instead.
local function repair(id, member, source, pending, held)
  repairs = repairs + 1
  call('ZREM', GROUP_IDS, member)
  local waits = held and waitsUntil(id, held)
  local pendingIsDue = pending and pending.due <= cutoff
  if waits and (held.onFailure == REMOVED or held.isExtra and pendingIsDue) then
    dropWaiting(ownLease(held.token, id))
    if held.onFailure ~= REMOVED then
      mergeExtraRun(id, held, pending)
    end
    held, waits = false, nil
  end
  if source == AS_WAITING then
    reindex(id, source, nil, waits)
  elseif held and pendingIsDue then
    call('ZADD', PENDING, parkedScore(pending.due), id)
  else
    reindex(id, source, nil, pending and pending.due)
  end
end

-- The run that a member names, or nil after a repair.
local function runOf(member, group)
  local id, source = parseIndexed(member, group)
  local pending, held, size = readPending(id), false, 0
  if inFlight > 0 then
    held, size = readHeld(id)
  end
  bytesRead = bytesRead + size
  if source == AS_PENDING and pending and not held and indexMember(id, source, pending.due) == member then
    pending.payload = payloadOf(pending)
    bytesRead = bytesRead + #(pending.payload or '')
    return pending
  end
  local waits = source == AS_WAITING and held and held.onFailure ~= REMOVED and waitsUntil(id, held)
  if waits and indexMember(id, source, waits) == member
    and not (held.isExtra and pending and pending.due <= cutoff) then
    return waitingRun(id, held, waits)
  end
  repair(id, member, source, pending, held)
end

-- A lane's next due run, or nil. A run knows its `lane` and its `member`.
local function nextRun(lane)
  while isWithinBudget() do
    local member, due = firstIndexed(lane.group, lane.last and lane.last.member)
    if not member or due > cutoff then
      return nil
    end
    local run = runOf(member, lane.group)
    if run then
      run.lane, run.member, lane.last = lane, member, run
      return run
    end
  end
end

-- Puts back what a lost key has taken from the index, as far as the earliest ids show it. Returns whether
-- anything was missing.
local function mendIndex()
  local missing = 0
  for source, key in pairs({ [AS_PENDING] = PENDING, [AS_WAITING] = WAITING }) do
    for rank = 0, 199 do
      local id, score = unpack(call('ZRANGE', key, rank, rank, 'WITHSCORES'))
      if not id or score + 0 > cutoff then
        break
      end
      local member, group = indexMember(source == AS_PENDING and id or select(2, splitLease(id)), source, score)
      local added = call('ZADD', GROUP_IDS, '0', member) + call('ZADD', GROUP_TURNS, 'NX', cutoff, group)
      if added == 0 then
        break
      end
      missing, lostKey = missing + 1, source == AS_PENDING and GROUP_IDS or lostKey
    end
  end
  return missing > 0
end

-- If FLIGHT was lost, no attempt ends that would free the slots.
local function freeAllSlots()
  call('UNLINK', GROUP_HELD)
  for _, group in ipairs(call('ZRANGE', GROUP_TURNS, BLOCKED, BLOCKED, 'BYSCORE', 'LIMIT', '0', '200')) do
    call('ZADD', GROUP_TURNS, cutoff, group)
  end
end
