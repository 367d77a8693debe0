-- Needs: budget run_info score stamp dequeue/request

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

-- Follow-ups leave the head, so that the batch is one range of the set and nobody sees them twice.
-- Returns the batch that is left of the candidates, or an empty one if dequeue_waiting.lua must merge first.
local function parkFollowUps(candidates)
  local followUps, parked, rows, ids = findFollowUps(candidates.ids), {}, {}, {}
  local anyWaits, mustMerge = call('EXISTS', WAITING) == 1, false
  for i, id in ipairs(candidates.ids) do
    local due = candidates.rows[2 * i] or candidates.rows[2]
    if followUps[i] then
      parked[#parked + 1] = math.max(1, due) * PARK
      parked[#parked + 1] = id
      -- The backoff of an extra run holds no entry back.
      local extra = anyWaits and parseRunInfo(call('HGET', RUN_INFO, id .. EXTRA_SUFFIX)).token .. ' ' .. id
      if extra and call('ZSCORE', WAITING, extra) then
        call('ZADD', WAITING, 'LT', due, extra)
        mustMerge = true
      end
    elseif #ids < batchSize then
      ids[#ids + 1] = id
      rows[#rows + 1] = id
      rows[#rows + 1] = due
    end
  end
  call('ZADD', PENDING, unpack(parked))
  return { count = mustMerge and 0 or #ids, rows = rows, ids = ids, firstRank = 0 }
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
