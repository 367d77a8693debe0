-- Needs: clock

-- The fields of META that tell an operator whether attempts are failing. 'failing' is "since failedAt
-- retryAt", and 'lastError' is "time error".

-- Since when every attempt has failed, when the last one did, and when the last of their retries is due.
local function readFailing(value)
  local since, failedAt, retryAt = string.match(value or '', '^(%S+) (%S+) (%S+)$')
  return tonumber(since), tonumber(failedAt), tonumber(retryAt)
end

local function recordFailure(reason, retryAt)
  local time = digits(now())
  local since, _, lastRetryAt = readFailing(call('HGET', META, 'failing'))
  call('HSET', META, 'lastError', time .. ' ' .. reason,
    'failing', digits(since or time) .. ' ' .. time .. ' ' .. digits(math.max(now(), retryAt, lastRetryAt or 0)))
end

local function recordSuccess()
  call('HDEL', META, 'failing')
  call('HSET', META, 'ackedAt', digits(now()))
end
