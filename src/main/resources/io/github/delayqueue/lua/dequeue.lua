-- Checks the lock, then hands out the next batch.
-- KEYS      pending, meta, payloads, marks, flight, leases, lock, receipt
-- ARGV[5]   poll, claim or peek
-- ARGV[6]   the batch size
-- ARGV[7]   the offset in ms
-- ARGV[8]   the linger in ms
-- ARGV[9]   this shard's limit in ids a second, or 0
-- ARGV[10]  the lease time in ms
-- ARGV[11]  the limit of attempts, or 0
-- ARGV[12]  'late' to look for a batch although reclaim.lua has work left
-- Returns   status, a key found to have lost data, and then for
--             wait     the microseconds until another look is worthwhile
--             batch    token, the time in ms, {id, due, ...}, {payload, ...}, {attempt, ...}
--             locked, again (more follow-ups need parking), reclaim (run reclaim.lua): nothing

local mode, limit, offset = ARGV[5], ARGV[6] + 0, ARGV[7] + 0
local linger, rate, maxAttempts = ARGV[8] + 0, ARGV[9] + 0, ARGV[11] + 0
local NEVER = 2 ^ 52
local time, timeMicros = now()
local lastToken, paused, sweep, emptyAt = unpack(call('HMGET', META, 'token', 'paused', 'sweep', 'emptyAt'))

if mode ~= 'peek' then
  local expiry, refusal = readLock(KEYS[7])
  if refusal then
    return refusal
  elseif expiry and expiry + 0 > time then
    return unrecorded('locked', false)
  elseif paused then
    return unrecorded('wait', false, NEVER)
  end
end

-- Reading every key first also stops one of the wrong type before anything is written.
local lost = false
local function audit(key, field, tally)
  local length = call('HLEN', key)
  if length ~= tally then
    lost = length < tally and key or lost
    call('HSET', META, field, length)
  end
  return length
end
local inFlight = call('HLEN', FLIGHT)
local firstExpiry = tonumber(call('ZRANGE', LEASES, '0', '0', 'WITHSCORES')[2])
payloadCount, markCount = audit(PAYLOADS, 'payloads', payloadCount), audit(MARKS, 'marks', markCount)

local mustReclaim
if inFlight > 0 then
  mustReclaim = sweep or not firstExpiry or firstExpiry <= time
else
  mustReclaim = sweep or firstExpiry or call('ZCOUNT', PENDING, FIRST_PARKED, LAST_PARKED) > 0
end
if mustReclaim and ARGV[12] ~= 'late' then
  return unrecorded('reclaim', lost)
end

local function waitUntil(ms)
  local wait = math.min(ms, firstExpiry or ms) * 1000 - timeMicros
  return unrecorded('wait', lost, math.max(0, math.min(NEVER, math.ceil(wait))))
end

-- Returns {id, due, ...} and, if a later step needs them, the ids alone. With nothing due, also the
-- head's score.
local function readDue(most)
  local ids = {}
  -- Printing scores is most of a read, and ids that were added for one instant all have the same.
  local first = call('ZRANGE', PENDING, '0', '0', 'WITHSCORES')[2]
  if not first or first + 0 > time - offset then
    return {}, ids, first
  elseif call('ZCOUNT', PENDING, '-inf', first) >= most then
    ids = call('ZRANGE', PENDING, '0', digits(most - 1))
    local rows = { unpack(ids, 1, 2 * most) }
    for i = 1, most do
      rows[2 * i - 1], rows[2 * i] = ids[i], first
    end
    return rows, ids
  end
  local rows = call('ZRANGE', PENDING, '-inf', digits(time - offset), 'BYSCORE', 'LIMIT', '0', digits(most), 'WITHSCORES')
  if inFlight + payloadCount + markCount > 0 then
    for i = 1, #rows / 2 do
      ids[i] = rows[2 * i - 1]
    end
  end
  return rows, ids
end

-- The positions of the ids that are in flight, or nil if none is.
local function findBlocked(ids)
  local blocked
  for i, held in ipairs(inFlight > 0 and #ids > 0 and call('HMGET', FLIGHT, unpack(ids)) or {}) do
    if held then
      blocked = blocked or {}
      blocked[i] = true
    end
  end
  return blocked
end

local rows, ids, head = readDue(limit)

-- Follow-ups leave the head, so that the batch is a prefix of the set and nobody sees them twice.
if findBlocked(ids) then
  local wideRows, wideIds = readDue(math.min(1000, limit + 300))
  local blocked, parked = findBlocked(wideIds), {}
  rows, ids = {}, {}
  for i, id in ipairs(wideIds) do
    if blocked[i] then
      parked[#parked + 1] = math.max(1, wideRows[2 * i]) * PARK
      parked[#parked + 1] = id
    elseif #ids < limit then
      ids[#ids + 1] = id
      rows[#rows + 1] = id
      rows[#rows + 1] = wideRows[2 * i]
    end
  end
  call('ZADD', PENDING, unpack(parked))
  if #ids == 0 then
    return unrecorded('again', lost)
  end
end

local count = #rows / 2
if count == 0 then
  -- What is left beside an empty set belongs to ids that a bare ZREM took.
  if not head and (payloadCount + markCount > 0 or largest > 0 and inFlight == 0) then
    call('UNLINK', PAYLOADS, MARKS)
    call('HSET', META, 'payloads', '0', 'marks', '0', 'largest', inFlight > 0 and largest or 0)
  end
  return mustReclaim and unrecorded('reclaim', lost) or waitUntil((tonumber(head) or math.huge) + offset)
end

-- Adds that fill the batch send no hint, so a lingering consumer looks again a few times.
local lingerEnd = rows[2] + offset + linger
if count < limit and lingerEnd > time then
  return waitUntil(math.min(lingerEnd, time + math.max(10, linger / 10)))
end

-- A token bucket that holds a tenth of a second. Waiting for half of it keeps batches worth writing.
local allowance
if rate > 0 and mode ~= 'peek' then
  local capacity = math.max(1, rate / 10)
  local filling = timeMicros - (emptyAt or 0)
  -- A clock that has stepped far back must not stop the queue until it has caught up.
  if filling < -1000000 then
    call('HSET', META, 'emptyAt', timeMicros)
  end
  allowance = math.min(capacity, math.max(0, filling) * rate / 1000000)
  local missing = math.min(count, math.ceil(capacity / 2)) - allowance
  if missing > 0 then
    return unrecorded('wait', lost, math.ceil(missing * 1000000 / rate) + 1)
  end
  count = math.min(count, math.floor(allowance))
end

local attempts, versions = false, {}
if markCount > 0 then
  attempts = {}
  for i, mark in ipairs(call('HMGET', MARKS, unpack(ids, 1, count))) do
    attempts[i] = 1
    if mark then
      local used, version = readMark(mark)
      attempts[i], versions[i] = (tonumber(used) or 0) + 1, version
    end
  end
end

-- An id's last attempts come in batches of at most 256, 16 and 1, so that a poison id dies alone.
-- Without a limit every tenth attempt is alone, or a poison id could hold others back for ever.
if mode ~= 'poll' and (attempts or maxAttempts == 1) then
  for i = 1, count do
    local attempt = attempts and attempts[i] or 1
    local left = maxAttempts > 0 and math.max(0, maxAttempts - attempt) or -attempt % 10
    if attempt > 1 or left == 0 then
      count = math.min(count, math.max(i - 1, 16 ^ left))
    end
    if i >= count then
      break
    end
  end
end

local payloads = false
if payloadCount > 0 then
  if largest * count > BYTE_BUDGET then
    local bytes = 0
    for i = 1, count do
      bytes = bytes + call('HSTRLEN', PAYLOADS, ids[i])
      if bytes > BYTE_BUDGET then
        count = math.max(1, i - 1)
        break
      end
    end
  end
  payloads = call('HMGET', PAYLOADS, unpack(ids, 1, count))
end

for i = #rows, 2 * count + 1, -1 do
  rows[i] = nil
end
if mode == 'peek' then
  return unrecorded('batch', lost, 0, time, rows, payloads, attempts)
end

local token = math.max((lastToken or 0) + 1, timeMicros)
local tokenText = digits(token)
call('HSET', META, 'token', tokenText)
if allowance then
  call('HSET', META, 'emptyAt', timeMicros - (allowance - count) * 1000000 / rate)
end

if mode == 'claim' then
  local fields = { unpack(rows) }
  local firstTry = maxAttempts == 1 and ' 1 d  ' or ' 1 r  '
  local owner = tokenText .. ' '
  local plainDue, plain
  for i = 2, 2 * count, 2 do
    if rows[i] ~= plainDue then
      plainDue = rows[i]
      plain = owner .. plainDue .. firstTry
    end
    fields[i] = plain
  end
  for i, version in pairs(versions) do
    if i <= count then
      local fate = maxAttempts > 0 and attempts[i] >= maxAttempts and ' d ' or ' r '
      fields[2 * i] = owner .. rows[2 * i] .. ' ' .. digits(attempts[i]) .. fate .. version .. ' '
    end
  end
  for i, payload in ipairs(payloads or {}) do
    if payload then
      fields[2 * i] = fields[2 * i] .. '+' .. payload
    end
  end
  -- Redis keeps a small hash as a list, which it searches for each field, until a value is long.
  -- Zeros before the attempt make it so.
  if inFlight == 0 and count > 16 and #fields[2] <= 64 then
    fields[2] = string.gsub(fields[2], '^%S+ %S+ ', '%0' .. string.rep('0', 48))
  end
  call('HSET', FLIGHT, unpack(fields))
  call('ZADD', LEASES, digits(time + ARGV[10]), tokenText)
end

call('ZREMRANGEBYRANK', PENDING, '0', digits(count - 1))
if payloads then
  tallied('HDEL', PAYLOADS, unpack(ids, 1, count))
end
if attempts then
  tallied('HDEL', MARKS, unpack(ids, 1, count))
end
return recorded('batch', lost, token, time, rows, payloads, attempts)
