-- Needs: claim flight dequeue/request

-- Puts a claimed batch in flight.

-- The arguments of HSET for FLIGHT.
local function flightFields(batch, token)
  local rows, attempts, versions, payloads = batch.rows, batch.attempts, batch.versions, batch.payloads
  -- A recurring id can die only once its RUN_INFO says when the series goes on.
  local lastAttempt = maxAttempts > 0 and not recurs and maxAttempts or math.huge
  local fields, attemptText, onFailure = { unpack(rows) }, '1', lastAttempt == 1 and DIES or COMES_BACK
  if not attempts and not payloads then
    -- Bare ids differ only in their due times, if at all.
    local head, tail = flightFrame(token, attemptText, onFailure, '')
    for i = 2, #fields, 2 do
      fields[i] = fields[i] and head .. fields[i] .. tail or fields[2]
    end
    return fields
  end
  local attempt, extras = 1, batch.extras
  for i = 1, batch.count do
    if attempts and attempts[i] ~= attempt then
      attempt = attempts[i]
      attemptText, onFailure = digits(attempt), attempt >= lastAttempt and DIES or COMES_BACK
    end
    local due = extras and extras[i] and rows[2 * i] .. EXTRA_MARK or rows[2 * i] or rows[2]
    local version = versions and versions[i] or ''
    fields[2 * i] = formatFlight(token, due, attemptText, onFailure, version, payloads and payloads[i])
  end
  return fields
end

local function putInFlight(batch, token, inFlight)
  local fields = flightFields(batch, token)
  -- Redis keeps a small hash as a list, which it searches for each field, until a value is long.
  if inFlight == 0 and batch.count > 16 and #fields[2] <= 64 then
    fields[2] = lengthenFlight(fields[2])
  end
  if inFlight == 0 then
    call('UNLINK', CLAIMS)
  elseif call('ZCARD', CLAIMS) > call('ZCARD', LEASES) then
    local _, outdated = oldestClaim()
    if outdated > 0 then
      call('ZREMRANGEBYRANK', CLAIMS, '0', outdated - 1)
    end
  end
  call('HSET', FLIGHT, unpack(fields))
  call('ZADD', LEASES, digits(time + leaseTime), token)
end
