-- Needs: add/results

-- The format of a payload on a counter queue: three MessagePack values, which are the sequence, the sums by
-- name, and the user's payload or nil. The sequence is 0 until the first attempt has ended, and the token of
-- that attempt from then on. CounterValue.java has the same format.

-- Returns the sums, and the user's payload.
local function parseCounter(value)
  if not value then
    return {}, nil
  end
  local _, sums, payload = cmsgpack.unpack(value)
  return sums, payload
end

local function formatCounter(sums, payload)
  return cmsgpack.pack(0, sums, payload)
end

-- Gives the value of an attempt its sequence, unless an earlier attempt has.
local function freezeCounter(value, token)
  value = value or formatCounter({})
  return string.byte(value) == 0 and cmsgpack.pack(token + 0) .. string.sub(value, 2) or value
end

-- Why the amounts cannot be added to the sums, or nil if they can.
local function refusalOf(sums, amounts)
  local names = 0
  for name, amount in pairs(amounts) do
    local sum = sums[name]
    -- Just above the limit a sum is rounded, so the test is on what is left.
    if sum and (amount > 0 and sum > 2 ^ 53 - amount or amount < 0 and sum < -2 ^ 53 - amount) then
      return SUM_TOO_LARGE
    end
    names = sum and names or names + 1
  end
  if names > 0 then
    for _ in pairs(sums) do
      names = names + 1
    end
  end
  return names > 64 and TOO_MANY_NAMES or nil
end

local function addAmounts(sums, amounts)
  for name, amount in pairs(amounts) do
    sums[name] = (sums[name] or 0) + amount
  end
end
