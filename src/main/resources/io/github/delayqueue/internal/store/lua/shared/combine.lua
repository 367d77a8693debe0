-- Needs: tally

-- How two runs of one id become one. The later run's payload wins, unless it has none or its version is
-- lower. MergedAdd.java follows the same rule for the adds that meet in a merge window.

local function isOutranked(laterVersion, earlierVersion)
  return laterVersion ~= '' and laterVersion < earlierVersion
end

-- Whether the later run leaves nothing of the earlier one to be done.
local function replaces(later, earlier)
  return (later.payload or not earlier.payload) and not isOutranked(later.version, earlier.version)
end

-- The payload and the version that two runs have together. The later one may be missing. If it is the pending
-- entry, a payload of `true` keeps the stored one, and payloadOf reads it.
local function combine(earlier, later)
  if not later then
    return earlier.payload, earlier.version
  end
  return not replaces(later, earlier) and earlier.payload or later.payload,
    earlier.version > later.version and earlier.version or later.version
end

-- The same for many adds at once, none of which is outranked. The first `size` of `fields` are ids and
-- payloads in the order of the adds, and an id may come more than once.
local function combineAdds(fields, size)
  tallied('HSET', PAYLOADS, unpack(fields, 1, size))
end
