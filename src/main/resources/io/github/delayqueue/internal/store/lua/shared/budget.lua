-- Needs: stamp

-- How many values of PAYLOADS or FLIGHT are sure to fit the byte budget, but at least `least` and at most `most`.
local function countWithinBudget(least, most)
  return math.max(least, math.min(most, math.floor(BYTE_BUDGET / math.max(1, largest))))
end

-- HMGET for as many of the ids, from position `first` to `last`, as fit into `budget` bytes, and at
-- least one. The hash is PAYLOADS or FLIGHT. Also returns the bytes read.
local function readWithin(budget, key, ids, first, last)
  local values, bytes = {}, 0
  while first <= last do
    local count = math.min(last - first + 1, math.floor((budget - bytes) / math.max(1, largest)))
    if count < 1 and #values > 0 and bytes + call('HSTRLEN', key, ids[first]) > budget then
      break
    end
    count = math.max(1, count)
    local part, known = call('HMGET', key, unpack(ids, first, first + count - 1)), #values
    -- The first part needs no larger table.
    values = known == 0 and part or values
    for i = 1, count do
      values[known + i], bytes = part[i], bytes + (part[i] and #part[i] or 0)
    end
    first = first + count
  end
  return values, bytes
end
