-- Makes ids pending, in order.
-- KEYS     pending, meta, payloads, marks, flight, receipt
-- ARGV[5]  what a repeat does to the due time: first, earliest or restart
-- ARGV[6]  under restart, the longest wait in ms, or empty
-- ARGV[7]  a byte an id, the sum of: 1 a time follows (else the last one holds), 2 a payload follows,
--          4 a version follows. A time is a due time in ms, or '+' and a delay
-- ARGV[8]  onwards: the ids, and then what follows for each
-- Returns  a character an id, 1 if it became pending; and a hint

local rule, longestWait, shape = ARGV[5], ARGV[6], ARGV[7]
local count = #shape
local nextArg = 8 + count

local scores = call('ZMSCORE', PENDING, unpack(ARGV, 8, 7 + count))
local moves = rule == 'earliest' or rule == 'restart'
local storedMarks = markCount > 0 and (moves or string.find(shape, '[\4-\7]'))
  and call('HMGET', MARKS, unpack(ARGV, 8, 7 + count))

-- By id: the due time, mark and presence of a payload that this call has given it so far.
local dues, marks, hasPayload = {}, {}, {}
-- The arguments of ZADD and of the two HSETs, and the ids that became pending.
local members, markFields, fresh = {}, {}, {}
-- A constructor sizes this table once, where the loop would grow it a dozen times.
local payloads = { unpack(ARGV, 1, 2 * count) }
local memberArgs, payloadArgs = 0, 0
-- Each id's byte of the shape, until its result replaces it.
local added = { string.byte(shape, 1, count) }
local earliest, biggest = math.huge, largest
local when, due

local function addPayload(id, payload)
  payloads[payloadArgs + 1], payloads[payloadArgs + 2], payloadArgs = id, payload, payloadArgs + 2
  if #payload > biggest then
    biggest = #payload
  end
end

local function add(i, id, flags)
  local payload, version
  if flags % 2 == 1 then
    when, due, nextArg = ARGV[nextArg], nil, nextArg + 1
  end
  if flags % 4 >= 2 then
    payload, nextArg = ARGV[nextArg], nextArg + 1
  end
  if flags >= 4 then
    version, nextArg = ARGV[nextArg], nextArg + 1
  end

  local score = dues[id] or scores[i]
  if not due and (moves or not score) then
    due = timeOf(when)
  end
  local newDue, stale = not score and due, false

  if moves or version then
    local mark = marks[id] or scores[i] and storedMarks and storedMarks[i] or ',,'
    local attempts, newest, latest = readMark(mark)
    if version then
      local rival = newest ~= '' and newest
        or string.match(call('HGET', FLIGHT, id) or '', '^%S+ %S+ %S+ %S+ (%d*)')
      stale = rival and version < rival
    end
    if not stale then
      if longestWait ~= '' and latest == '' then
        latest = digits(math.min(2 ^ 53, math.max(now() + longestWait, (dueOf(score or due)))))
      end
      -- An id that has come back keeps its time, so that adds can neither cut nor stretch a backoff.
      if score and moves and attempts == '' then
        if rule == 'restart' then
          newDue = latest ~= '' and latest + 0 < due + 0 and latest or due
        elseif due + 0 < dueOf(score) then
          newDue = due
        end
      end
      local newMark = attempts .. ',' .. (version or newest) .. ',' .. latest
      if newMark ~= mark then
        marks[id] = newMark
        markFields[#markFields + 1] = id
        markFields[#markFields + 1] = newMark
      end
    end
  end

  added[i] = (score or stale) and '0' or '1'
  if not stale then
    if newDue then
      dues[id] = newDue
      members[memberArgs + 1], members[memberArgs + 2], memberArgs = newDue, id, memberArgs + 2
      earliest = math.min(earliest, newDue)
    end
    if not score then
      fresh[#fresh + 1] = id
    end
    if payload then
      addPayload(id, payload)
      hasPayload[id] = true
    end
  end
end

local argv = ARGV
for i = 1, count do
  -- Most adds of a busy queue bring a pending id a new payload and nothing else.
  if added[i] == 2 and scores[i] and not moves then
    addPayload(argv[7 + i], argv[nextArg])
    added[i], nextArg = '0', nextArg + 1
  else
    add(i, argv[7 + i], added[i])
  end
end

-- Deletes come last: after one, a full server would let the add through.
if payloadArgs > 0 then
  tallied('HSET', PAYLOADS, unpack(payloads, 1, payloadArgs))
end
if biggest > largest then
  call('HSET', META, 'largest', biggest)
end
if #markFields > 0 then
  tallied('HSET', MARKS, unpack(markFields))
end
if memberArgs > 0 then
  call('ZADD', PENDING, unpack(members))
end

-- A bare ZREM leaves an id's payload and mark behind, and a new entry must not inherit them.
if #fresh > 0 then
  for key, written in pairs({ [PAYLOADS] = payloadCount > 0 and hasPayload, [MARKS] = markCount > 0 and marks }) do
    local leftovers = {}
    for _, id in ipairs(written and fresh or {}) do
      if not written[id] then
        leftovers[#leftovers + 1] = id
      end
    end
    if #leftovers > 0 then
      tallied('HDEL', key, unpack(leftovers))
    end
  end
end

local answer = payloadArgs + memberArgs + #markFields > 0 and recorded or unrecorded
return answer(table.concat(added), memberArgs > 0 and hint(earliest, memberArgs / 2))
