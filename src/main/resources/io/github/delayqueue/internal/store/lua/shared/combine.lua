-- Needs: counter read_id flight

-- How two runs of one id become one: in an add, a retry, a redrive, an import and a look at the latest payload.
-- The first three definitions are the rule. A pending entry is always the later run, and no script checks the
-- size of a combined payload. Adds that meet in a merge window never reach a script apart, so MergedAdd.java
-- repeats the rule for those.

-- Whether the later run's payload loses for its version. Such an add is stale. A run without a version has ''.
local function isOutranked(laterVersion, earlierVersion)
  return laterVersion ~= '' and laterVersion < earlierVersion
end

-- The payload of two runs of which the later one is not outranked. Either may have none. A pending entry has
-- `true` for whatever is stored, which may be nothing: payloadOf reads it, and returning `true` keeps it.
local function combinePayloads(earlier, later)
  return later.payload or earlier.payload
end

-- By that rule, an add with a higher version or none replaces any payload, which need not be read. So add.lua
-- does not ask the rule about such an add. For a rule that says otherwise, set this to false.
local NEWER_ADD_REPLACES = true

-- Whether the later run leaves nothing of the earlier one to be done.
local function replaces(later, earlier)
  return not COUNTERS and not isOutranked(later.version, earlier.version)
    and (not earlier.payload or combinePayloads(earlier, later) == later.payload)
end

local function combineCounterPayloads(earlier, later)
  return combinePayloads({ payload = earlier, version = '' }, { payload = later, version = '' })
end

-- Two values of a counter queue as one, and why an add that gives this value must be refused, if it must.
local function combineCounters(earlier, later)
  return sumCounters(earlier, later, combineCounterPayloads)
end

-- The payload and the version that two runs have together. The later one may be missing.
local function combine(earlier, later)
  if COUNTERS then
    return (combineCounters(earlier.payload, later and payloadOf(later))), ''
  elseif not later then
    return earlier.payload, earlier.version
  elseif isOutranked(later.version, earlier.version) then
    return earlier.payload or later.payload, earlier.version
  end
  return combinePayloads(earlier, later), later.version ~= '' and later.version or earlier.version
end

-- What a letter brings back to a counter queue, or nil if its sums do not fit those that are pending. It
-- loses its payload if the attempt in flight has one, which is newer.
local function counterToRedrive(letter, held, pending)
  local _, refusal = combineCounters(letter.payload, pending and payloadOf(pending))
  if refusal then
    return nil
  elseif held and held.onFailure ~= REMOVED and counterPayload(held.payload) then
    return dropCounterPayload(letter.payload)
  end
  return letter.payload or NO_COUNTER
end
