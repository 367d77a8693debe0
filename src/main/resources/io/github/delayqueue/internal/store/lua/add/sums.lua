-- Needs: budget combine add/arguments add/changes add/rules

-- Sums the adds of a counter queue.

-- The values that the ids had, by their places among the adds; and by id, those that this call has given them.
local storedCounters, newCounters

-- Cuts the adds to those whose stored values fit the byte budget.
local function readCounters()
  storedCounters, newCounters = readWithin(BYTE_BUDGET, PAYLOADS, values, 1, count), {}
  count = #storedCounters
end

-- Returns a list that is true for every add if all their ids are pending. That spares reading their scores. No
-- bare ZREM leaves a value behind here, so an id with one is pending. If PENDING has been lost, its size
-- differs from the count of values.
local function countersIfAllPending()
  for i = 1, count do
    if not storedCounters[i] then
      return nil
    end
  end
  return call('ZCARD', PENDING) == payloadCount and storedCounters
end

-- Takes the `value` of the i-th add, or returns why it is refused.
local function addToCounter(i, id, value, wasPending)
  local earlier, refusal = newCounters[id] or wasPending and storedCounters[i], nil
  if earlier then
    value, refusal = combineCounters(earlier, value)
    bytesRead = bytesRead + #earlier
  end
  if not refusal then
    newCounters[id] = value
    setPayload(id, value)
  end
  return refusal
end
