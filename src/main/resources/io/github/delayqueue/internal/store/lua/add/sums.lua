-- Needs: counter add/changes

-- Sums the adds of a counter queue. Each id's value is parsed once and formatted once, however often it comes.

local summedIds, sumsById, payloadsById = {}, {}, {}
-- The adds of a call often have the same increments.
local lastValue, lastAmounts, lastPayload

-- Returns why the add is refused, or else takes its `value`. The `stored` one is that of a pending id.
local function addToSums(id, value, stored)
  if value ~= lastValue then
    lastValue, lastAmounts, lastPayload = value, parseCounter(value)
  end
  local sums, payload = sumsById[id], payloadsById[id]
  if not sums then
    sums, payload = parseCounter(stored)
  end
  local refusal = refusalOf(sums, lastAmounts)
  if refusal then
    return refusal
  elseif not sumsById[id] then
    summedIds[#summedIds + 1], sumsById[id] = id, sums
  end
  addAmounts(sums, lastAmounts)
  payloadsById[id] = lastPayload or payload
end

local function setSummedPayloads()
  for _, id in ipairs(summedIds) do
    setPayload(id, formatCounter(sumsById[id], payloadsById[id]))
  end
end
