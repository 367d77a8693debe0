-- Needs: due_time run_info add/arguments add/changes add/results add/rules

-- The short way for the commonest add of a fleet: a payload and a higher version, for an id that the call names
-- once and whose value of PENDING_INFO holds only a version. Such a report only replaces those two,
-- as long as NEWER_ADD_REPLACES in combine.lua says so.
--
-- That value says that the id is pending, unless a bare ZREM has left it behind, and then the report must make the
-- id pending. ZADD NX with the report's own due time does both, at half the cost of reading the scores.

-- The arguments of that ZADD, and the reports' due time. It is nil if the scores are read instead.
local reportMembers, reportArgs, reportDue = nil, 0, nil

-- Whether the scores can stay unread: the adds are reports with one time, which no pending id has yet.
local function canSkipScores(storedInfos)
  if storedInfos and hasShortWays and string.find(shape, '^[\7\15][\6\14]+$') then
    local due = dueFor(values[count + 1])
    if call('ZCOUNT', PENDING, due, due) == 0 then
      reportMembers, reportDue = sizedForAll(), due
    end
  end
  return reportDue ~= nil
end

-- Takes the adds from the `first` on for as long as they are such reports. It calls no other step and uses its
-- own variables, since both would cost as much as the rest. Returns whether it has taken any.
local function takeReports(first, results, scores, storedInfos)
  local at, taken, members, due = position, 0, reportMembers, reportDue
  local infos, infoAt, payloads, payloadAt, memberAt = infoFields, infoArgs, payloadFields, payloadArgs, reportArgs
  for i = first, count do
    local id, payload, info, stored = values[i], values[at + 1], values[at + 2], storedInfos[i]
    if not (results[i] == PAYLOAD_AND_VERSION and stored and (due or scores[i])
      and #stored == #info and stored < info and byte(stored) == COMMA and #payload <= usualSize)
      or remembered and remembered[i] and versionIn(info) < remembered[i] then
      break
    end
    at, taken, results[i] = at + 2, taken + 2, MERGED
    infos[infoAt + taken - 1], infos[infoAt + taken] = id, info
    payloads[payloadAt + taken - 1], payloads[payloadAt + taken] = id, payload
    if due then
      members[memberAt + taken - 1], members[memberAt + taken] = due, id
    end
  end
  position, infoArgs, payloadArgs, reportArgs = at, infoAt + taken, payloadAt + taken, memberAt + taken
  return taken > 0
end

-- Makes the ids of the reports pending that a bare ZREM has taken out.
local function addMissingReports(results)
  if not reportDue or reportArgs == 0 or call('ZADD', PENDING, 'NX', unpack(reportMembers, 1, reportArgs)) == 0 then
    return
  end
  local wasMissing = {}
  for _, id in ipairs(call('ZRANGE', PENDING, reportDue, reportDue, 'BYSCORE')) do
    wasMissing[id] = true
    setDue(id, false, reportDue, not isQueueDelay(lastTime) and CHOSEN)
  end
  for i = 1, count do
    results[i] = wasMissing[values[i]] and ADDED or results[i]
  end
end
