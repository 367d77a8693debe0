-- Needs: dequeue/request

-- The largest batch that the i-th id may be part of. A batch that has failed twice is split, unless an
-- outage was the cause. Whatever else holds, the last attempts have at most 256, 16 and 1 ids, so a poison
-- id dies alone.
local function largestBatchFor(batch, i, attempt)
  local left = maxAttempts > 0 and math.max(0, maxAttempts - attempt) or math.huge
  local most = (attempt > 1 or left == 0) and 16 ^ left or math.huge
  local part = batch.mostInBatch and batch.mostInBatch[i]
  return part and batch.failedAts[i] + 0 >= unsplitUntil + 0 and math.min(most, part) or most
end

-- An id that may have crashed its process makes its last attempt with nothing else in its worker.
local function limitByAttempts(batch)
  for i = 1, batch.count do
    local attempt = batch.attempts and batch.attempts[i] or 1
    local runsAlone = workerState ~= '' and batch.expired and batch.expired[i]
      and maxAttempts > 0 and attempt >= maxAttempts
    local most = runsAlone and 1 or unsplitUntil == 'tasks' and math.huge or largestBatchFor(batch, i, attempt)
    batch.count, batch.runsAlone = math.min(batch.count, math.max(i - 1, most)), i == 1 and runsAlone
    if i >= batch.count then
      break
    end
  end
end
