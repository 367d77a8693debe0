-- Needs: clock combine flight read_id score version add/arguments

-- What versions and the repeat policy make of one add.

local movesDueTime = rule ~= 'first'
local hasShortWays = NEWER_ADD_REPLACES and not movesDueTime

local remembered = remembers and hasVersions and call('HMGET', VERSIONS, unpack(values, 1, count))
local bytesRead = 0

-- Whether the i-th add has a lower version than its id has. With versions remembered, it is also stale
-- if that version has been handed out. An add that is newer than the pending entry needs no look at the
-- attempt, because that entry would run after it with something still older.
local function isStale(i, id, version, pendingVersion)
  if remembered and isRemembered(version, remembered[i]) or isOutranked(version, pendingVersion) then
    return true
  elseif pendingVersion ~= '' and version ~= pendingVersion then
    return false
  end
  local held, size = readHeld(id)
  bytesRead = bytesRead + size
  return held
    and (isOutranked(version, held.version) or remembers and version == held.version and held.onFailure ~= REMOVED)
end

-- The latest time to which repeats may move an id, as PENDING_INFO keeps it.
local function latestDue(stored, due)
  if longestWait == '' or stored ~= '' then
    return stored
  end
  return digits(math.min(2 ^ 53, math.max(now() + longestWait, (dueOf(due)))))
end

-- The new due time of a pending id that is added for `due`, or nil if it keeps its time.
local function dueAfterRepeat(score, due, attempts, latest)
  if rule == 'restart' then
    due = latest ~= '' and latest + 0 < due + 0 and latest or due
    -- No add shortens the backoff of an id that has come back.
    return (attempts == '' or due + 0 > dueOf(score)) and due or nil
  end
  return attempts == '' and due + 0 < dueOf(score) and due or nil
end
