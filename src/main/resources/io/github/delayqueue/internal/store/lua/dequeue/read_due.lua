-- Needs: budget flight lease read_id restore score stamp wait dequeue/request

-- Finds the candidates for a batch. A batch has `count` ids, which later steps may lower; its `rows`
-- are {id, due, id, due, ...}, where a due time of false stands for the first; and if a later step needs
-- them, `ids` lists the ids alone.

-- The `head` is the score of the first pending id, which is due.
local function readDue(head, most, inFlight)
  local ids = {}
  local rows
  -- Printing scores is most of a read, and ids that were added for one instant all have the same.
  if call('ZCOUNT', PENDING, '-inf', head) >= most then
    ids = call('ZRANGE', PENDING, '0', digits(most - 1))
    rows = { unpack(ids, 1, 2 * most) }
    for i = 1, most do
      rows[2 * i - 1], rows[2 * i] = ids[i], i == 1 and head
    end
  else
    rows = call('ZRANGE', PENDING, '-inf', digits(time - offset), 'BYSCORE', 'LIMIT', '0', digits(most), 'WITHSCORES')
    if inFlight + payloadCount + pendingInfoCount > 0 then
      for i = 1, #rows / 2 do
        ids[i] = rows[2 * i - 1]
      end
    end
  end
  return { count = #rows / 2, rows = rows, ids = ids, firstRank = 0 }
end

-- The positions of the ids that are in flight, or nil if none is. One command for all of them is
-- quicker only while the payloads that it also reads are small.
local function findFollowUps(ids)
  local positions
  local values = largest * #ids <= BYTE_BUDGET and call('HMGET', FLIGHT, unpack(ids))
  for i = 1, #ids do
    if values and values[i] or not values and call('HEXISTS', FLIGHT, ids[i]) == 1 then
      positions = positions or {}
      positions[i] = true
    end
  end
  return positions
end

-- Follow-ups leave the head, so that the batch is one range of the set and nobody sees them twice. An
-- extra run that waits holds no entry back. Returns the batch that is left of the candidates, whose
-- `toMerge` lists the ids that have such a run.
local function parkFollowUps(candidates)
  local followUps, parked, rows, ids, toMerge = findFollowUps(candidates.ids), {}, {}, {}, {}
  local anyWaits = call('EXISTS', WAITING) == 1
  for i, id in ipairs(candidates.ids) do
    local due = candidates.rows[2 * i] or candidates.rows[2]
    if followUps[i] and not (anyWaits and waitingExtraRun(id)) then
      parked[#parked + 1] = parkedScore(due)
      parked[#parked + 1] = id
    elseif #ids < batchSize then
      ids[#ids + 1] = id
      rows[#rows + 1] = id
      rows[#rows + 1] = due
      toMerge[#toMerge + 1] = followUps[i] and id or nil
    end
  end
  if #parked > 0 then
    call('ZADD', PENDING, unpack(parked))
  end
  return { count = #ids, rows = rows, ids = ids, firstRank = 0, toMerge = toMerge }
end

-- Merges the ids' waiting extra runs with their entries, as far as the byte budget goes.
local function mergeExtraRuns(ids)
  local bytes = 0
  for _, id in ipairs(ids) do
    local lease, held, size = waitingExtraRun(id), readHeld(id)
    dropWaiting(lease)
    -- The first release leaves a run in WAITING when it removes or merges it.
    if lease == ownLease(held.token, id) and held.onFailure ~= REMOVED then
      mergeExtraRun(id, held, readPending(id))
    end
    bytes = bytes + size
    if bytes > BYTE_BUDGET then
      break
    end
  end
end

-- Cuts the batch to the byte budget, and gives it its payloads.
local function readPayloads(batch)
  if largest * batch.count <= BYTE_BUDGET then
    batch.payloads = call('HMGET', PAYLOADS, unpack(batch.ids, 1, batch.count))
  else
    batch.payloads = readWithin(BYTE_BUDGET, PAYLOADS, batch.ids, 1, batch.count)
    batch.count = #batch.payloads
  end
end
