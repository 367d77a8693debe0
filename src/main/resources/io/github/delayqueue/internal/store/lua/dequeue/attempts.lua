-- Needs: pending_info run_info dequeue/ids

-- Gives the batch the number of each id's attempt, each id's version or '', and the places of the ids that
-- have come back.
local function readAttempts(batch)
  local attempts, versions = call('HMGET', PENDING_INFO, unpack(batch.ids, 1, batch.count)), {}
  for i = 1, batch.count do
    local used, version = parsePendingInfo(attempts[i])
    attempts[i], versions[i] = (tonumber(used) or 0) + 1, version
    if used ~= '' then
      batch.cameBack = batch.cameBack or {}
      batch.hasRetries, batch.cameBack[i] = true, true
    end
  end
  batch.attempts, batch.versions = attempts, versions
end

-- Gives the batch what is known of each id that has been tried: its first due time, when it last failed,
-- the largest batch for it, and whether its last lease expired.
local function readEarlierTries(batch)
  local firstDues, failedAts, mostInBatch, expired = {}, {}, {}, {}
  for i, value in ipairs(call('HMGET', RUN_INFO, unpack(batch.runInfoFields or batch.ids, 1, batch.count))) do
    local info, attempt = parseRunInfo(value), batch.attempts[i]
    local isTried = wasTried(info, attempt) and (not batch.cameBack or batch.cameBack[i])
    firstDues[i] = isTried and info.firstDue ~= '' and info.firstDue
    failedAts[i] = isTried and info.failedAt ~= '' and info.failedAt
    mostInBatch[i] = failedAts[i] and tonumber(info.mostInBatch)
    expired[i] = attempt > 1 and tonumber(info.failed) ~= attempt - 1
  end
  batch.firstDues, batch.failedAts, batch.mostInBatch, batch.expired = firstDues, failedAts, mostInBatch, expired
end

-- A bare ZREM, or an ack by the first release, leaves the tries of an id behind. The first claim of a new
-- entry drops them, so that an add need not look for them.
local function dropEarlierLives(batch)
  if call('EXISTS', RUN_INFO) == 0 then
    return
  end
  local ids = idsOf(batch)
  for i, value in ipairs(call('HMGET', RUN_INFO, unpack(ids))) do
    local info = value and not (batch.cameBack and batch.cameBack[i]) and parseRunInfo(value)
    if info and info.firstDue ~= '' then
      info.firstDue, info.failed, info.failedAt, info.mostInBatch = '', '', '', ''
      writeRunInfo(ids[i], info)
    end
  end
end
