-- Needs: pending_info run_info

-- Gives the batch the number of each id's attempt, and each id's version or ''.
local function readAttempts(batch)
  local attempts, versions = call('HMGET', PENDING_INFO, unpack(batch.ids, 1, batch.count)), {}
  for i = 1, batch.count do
    local used, version = parsePendingInfo(attempts[i])
    attempts[i], versions[i] = (tonumber(used) or 0) + 1, version
    batch.hasRetries = batch.hasRetries or used ~= ''
  end
  batch.attempts, batch.versions = attempts, versions
end

-- Gives the batch what is known of each id that has been tried: its first due time, when it last failed,
-- the largest batch for it, and whether its last lease expired.
local function readEarlierTries(batch)
  local firstDues, failedAts, mostInBatch, expired = {}, {}, {}, {}
  for i, value in ipairs(call('HMGET', RUN_INFO, unpack(batch.runInfoFields or batch.ids, 1, batch.count))) do
    local info, attempt = parseRunInfo(value), batch.attempts[i]
    local isTried = wasTried(info, attempt)
    firstDues[i] = isTried and info.firstDue ~= '' and info.firstDue
    failedAts[i] = isTried and info.failedAt ~= '' and info.failedAt
    mostInBatch[i] = failedAts[i] and tonumber(info.mostInBatch)
    expired[i] = attempt > 1 and tonumber(info.failed) ~= attempt - 1
  end
  batch.firstDues, batch.failedAts, batch.mostInBatch, batch.expired = firstDues, failedAts, mostInBatch, expired
end
