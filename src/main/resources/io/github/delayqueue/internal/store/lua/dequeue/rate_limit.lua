-- Needs: dequeue/request

-- A token bucket that holds a tenth of a second's ids.

local allowance

-- Cuts the batch to what the bucket holds, or returns the microseconds to wait. Waiting for half of the
-- bucket keeps batches worth writing.
local function limitByRate(batch)
  local capacity = math.max(1, rate / 10)
  local filling = timeMicros - (bucketEmptyAt or 0)
  -- A clock that has stepped far back must not stop the queue until it has caught up.
  if filling < -1000000 then
    call('HSET', META, 'emptyAt', timeMicros)
  end
  allowance = math.min(capacity, math.max(0, filling) * rate / 1000000)
  local missing = math.min(batch.count, math.ceil(capacity / 2)) - allowance
  -- An operator can see from this that the limit is what holds ids back.
  if allowance < math.min(batch.count, capacity) then
    call('HSET', META, 'limitedUntil', digits(time + math.max(0, missing) * 1000 / rate))
  end
  if missing > 0 then
    return missing * 1000000 / rate + 1
  end
  batch.count = math.min(batch.count, math.floor(allowance))
end

local function spendAllowance(count)
  if allowance then
    call('HSET', META, 'emptyAt', timeMicros - (allowance - count) * 1000000 / rate)
  end
end
