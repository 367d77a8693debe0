-- Needs: clock combine flight read_id score version add/arguments add/changes

-- What versions and the repeat policy make of one add.

local movesDueTime = rule ~= 'first'

local remembered = remembers and hasVersions and call('HMGET', VERSIONS, unpack(values, 1, count))
local bytesRead = 0

-- Whether the i-th add has a lower version than its id has. With versions remembered, it is also stale
-- if that version has been handed out. An add that is newer than the pending entry needs no look at the
-- attempt, because that entry would run after it with something still older.
local function isStale(i, id, version, pendingVersion)
  if remembered and version <= rememberedIn(remembered[i]) then
    return true
  elseif pendingVersion ~= '' and version ~= pendingVersion then
    return isOutranked(version, pendingVersion)
  end
  local held, size = readHeld(id)
  bytesRead = bytesRead + size
  return held
    and (isOutranked(version, held.version) or remembers and version == held.version and held.onFailure ~= REMOVED)
end

-- The short way for the commonest add of a fleet: a payload and a higher version for a pending id that the call
-- names once, and whose `stored` value of PENDING_INFO holds only a version. Returns whether it has taken the
-- i-th add. It calls no other step, since a call costs as much as these lines.
local function takeNewerReport(i, payload, info, stored)
  if not (stored and #stored == #info and stored < info and byte(stored) == COMMA and #payload <= usualSize)
    or remembered and remembered[i] and versionIn(info) < remembered[i] then
    return false
  end
  local id, infos, payloads = values[i], infoArgs + 2, payloadArgs + 2
  infoFields[infos - 1], infoFields[infos], payloadFields[payloads - 1], payloadFields[payloads] = id, info, id, payload
  infoArgs, payloadArgs = infos, payloads
  return true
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
