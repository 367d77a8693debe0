-- Needs: add/results

-- The format of a payload on a counter queue: MessagePack values in a row, which are the sequence, the user's
-- payload or nil, and then each name and its sum. The sequence is 0 until the first attempt has ended, and the
-- token of that attempt from then on. CounterValue.java has the same format.

local NO_COUNTER = '\0\192'

local function sequenceOf(value)
  return (cmsgpack.unpack(value))
end

-- Gives the value of an attempt its sequence, unless an earlier attempt has.
local function freezeCounter(value, token)
  value = value or NO_COUNTER
  return string.byte(value) == 0 and cmsgpack.pack(token + 0) .. string.sub(value, 2) or value
end

local function counterPayload(value)
  return (select(2, cmsgpack.unpack(value or NO_COUNTER)))
end

local function dropCounterPayload(value)
  return cmsgpack.pack(0, nil, select(3, cmsgpack.unpack(value or NO_COUNTER)))
end

-- Returns one value with the sums of two, what `payloadOfBoth` makes of their payloads, and no sequence. Also
-- returns the result of an add that must be refused because it would give this value. A sum that Lua would round
-- is left as two amounts of one name, which CounterValue.java adds.
local function sumCounters(earlier, later, payloadOfBoth)
  earlier, later = earlier or NO_COUNTER, later or NO_COUNTER
  -- Most counters have one name, which needs no tables. Any sum from 2^53 on takes the long way.
  local _, oldPayload, oldName, oldSum, oldMore = cmsgpack.unpack(earlier)
  local _, payload, name, amount, more = cmsgpack.unpack(later)
  payload = oldPayload and payloadOfBoth(oldPayload, payload) or payload
  if name and name == oldName and not (more or oldMore) and oldSum + amount < 2 ^ 53 and oldSum + amount > -2 ^ 53 then
    return cmsgpack.pack(0, payload, name, oldSum + amount)
  end

  local sums, amounts = { select(3, cmsgpack.unpack(earlier)) }, { select(3, cmsgpack.unpack(later)) }
  local places, refusal = {}, nil
  for i = 1, #sums, 2 do
    places[sums[i]] = i + 1
  end
  for i = 1, #amounts, 2 do
    local place = places[amounts[i]] or #sums + 2
    local sum = sums[place] or 0
    amount = amounts[i + 1]
    -- Just above the limit a sum is rounded, so the test is on what is left.
    if amount > 0 and sum > 2 ^ 53 - amount or amount < 0 and sum < -2 ^ 53 - amount then
      refusal, place, sum = SUM_TOO_LARGE, #sums + 2, 0
    end
    sums[place - 1], sums[place] = amounts[i], sum + amount
  end
  return cmsgpack.pack(0, payload, unpack(sums)), refusal or #sums > 2 * 64 and TOO_MANY_NAMES or nil
end
