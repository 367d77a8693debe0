-- Needs: counter read_id tally flight

-- How two runs of one id become one. The later run's payload wins, unless it has none or its version is
-- lower. On a counter queue their increments are summed too. MergedAdd.java follows the same rules for the
-- adds that meet in a merge window.

local function isOutranked(laterVersion, earlierVersion)
  return laterVersion ~= '' and laterVersion < earlierVersion
end

-- Whether the later run leaves nothing of the earlier one to be done.
local function replaces(later, earlier)
  return not COUNTERS and (later.payload or not earlier.payload) and not isOutranked(later.version, earlier.version)
end

-- The payload and the version that two runs have together. The later one may be missing. If it is the pending
-- entry, a payload of `true` keeps the stored one, and payloadOf reads it.
local function combine(earlier, later)
  if COUNTERS then
    return (sumCounters(earlier.payload, later and payloadOf(later))), ''
  elseif not later then
    return earlier.payload, earlier.version
  end
  return not replaces(later, earlier) and earlier.payload or later.payload,
    earlier.version > later.version and earlier.version or later.version
end

-- What a letter brings back to a counter queue, or nil if its sums do not fit those that are pending. It
-- loses its payload if the attempt in flight has one, which is newer.
local function counterToRedrive(letter, held, pending)
  local _, refusal = sumCounters(letter.payload, pending and payloadOf(pending))
  if refusal then
    return nil
  elseif held and held.onFailure ~= REMOVED and counterPayload(held.payload) then
    return dropCounterPayload(letter.payload)
  end
  return letter.payload or NO_COUNTER
end

-- The same for many adds at once, none of which is outranked. The first `size` of `fields` are ids and
-- payloads in the order of the adds, and an id may come more than once. On a counter queue, add/sums.lua has
-- combined them with what is stored.
local function combineAdds(fields, size)
  tallied('HSET', PAYLOADS, unpack(fields, 1, size))
end
