-- The largest batch that an id may be part of. From the third attempt on, each has a quarter of the one
-- before. Whatever else holds, the last attempts have at most 256, 16 and 1, so a poison id dies alone.
local function largestBatchFor(attempt, due)
  local left = maxAttempts > 0 and math.max(0, maxAttempts - attempt) or math.huge
  local most = (attempt > 1 or left == 0) and 16 ^ left or math.huge
  if attempt > 2 and due + 0 > unsplitUntil + 0 then
    most = math.min(most, math.max(1, math.ceil(batchSize / 4 ^ (attempt - 2))))
  end
  return most
end

-- An id that may have crashed its process makes its last attempt with nothing else in its worker.
local function limitByAttempts(batch)
  for i = 1, batch.count do
    local attempt = batch.attempts and batch.attempts[i] or 1
    local runsAlone = workerState ~= '' and batch.expired and batch.expired[i] and maxAttempts > 0 and attempt >= maxAttempts
    local most = runsAlone and 1 or unsplitUntil == 'tasks' and math.huge or largestBatchFor(attempt, batch.rows[2 * i] or batch.rows[2])
    batch.count, batch.runsAlone = math.min(batch.count, math.max(i - 1, most)), i == 1 and runsAlone
    if i >= batch.count then
      break
    end
  end
end
