-- Ends the attempts of ids of one or more leases.
-- ARGV[5]  and ARGV[6]: see end_attempt.lua
-- ARGV[7]  for how many ms to remember versions, or 0
-- ARGV[8]  '+' and the last error if an attempt has failed, and else empty
-- ARGV[9]  onwards, for each lease: its token; 'whole' if the ids are its whole batch; the size of that
--          batch; its consumer's offset; one action per id; the ids; and then the arguments of each action:
--            a  ack
--            n  ack, and recur: the next due time
--            r  retry: the delay in ms
--            f  retry, and use no attempt: the delay in ms
--            p  the same for a probe, which keeps its due time and its place in a batch
--            z  snooze: the delay in ms
--            d  die: the error, and the next run as end_attempt.lua reads it
--            l  release
--            s  stay in flight, and die if the lease expires: the next due time or '-'
--            -  leave as it is
-- Reply    results: one character per id: its action, x (had been removed), or - (not held or not asked)

local ARGUMENT_COUNTS = { n = 1, r = 1, f = 1, z = 1, d = 2, s = 1 }
local results, acked, ackedVersions, lastRetryAt = {}, {}, {}, 0

-- Returns the result, and whether the id stays in FLIGHT.
local function apply(action, id, held, batchSize, first, second)
  local name = noteName(id, held)
  if action == 'a' or action == 'n' then
    acked[#acked + 1], ackedVersions[#acked + 1] = id, held.version
    if action == 'n' and held.onFailure ~= REMOVED then
      recur(id, held, first)
    else
      call('HDEL', NOTES, name)
    end
    return 'a'
  elseif action == 'd' and held.onFailure ~= REMOVED then
    die(id, held, first, second)
    return action
  end
  local note = readNote(name)
  if action == 's' then
    note.token, note.next = held.token, first
    writeNote(name, note)
    return action, true
  elseif held.onFailure == REMOVED then
    call('HDEL', NOTES, name)
    return 'x'
  elseif action == 'l' then
    return action, comeBack(id, held, held.due, held.attempt - 1, note)
  end
  local attempts, due = held.attempt - (action == 'r' and 0 or 1), action == 'p' and held.due or now() + first
  note = noteAfterTry(id, held, attempts)
  if action ~= 'z' then
    noteFailure(note, held.attempt, action ~= 'p' and batchSize)
    lastRetryAt = math.max(lastRetryAt, due)
  end
  return action, comeBack(id, held, due, attempts, note)
end

-- Settles the lease whose arguments begin at `at`, and returns where the next one's begin.
local function settleLease(at)
  local token, batchSize, actions, firstId = ARGV[at], ARGV[at + 2], ARGV[at + 4], at + 5
  offset = ARGV[at + 3] + 0
  local nextArg, ended, ownLeases, stillHeld = firstId + #actions, {}, {}, false
  -- A batch fits the budget, but an id that has left it may be in flight again with any payload.
  local values = readWithin(2 * BYTE_BUDGET, FLIGHT, ARGV, firstId, nextArg - 1)
  for i = 1, #actions do
    local id, action, value, result = ARGV[firstId + i - 1], string.sub(actions, i, i), values[i], '-'
    if value == nil and action ~= '-' and isLeased(token, id) then
      value = call('HGET', FLIGHT, id)
    end
    local held = value and readFlight(value)
    local isHeld = held and held.token == token and isLeased(token, id)
    if isHeld and action ~= '-' then
      local stays
      result, stays = apply(action, id, held, batchSize, ARGV[nextArg], ARGV[nextArg + 1])
      ended[#ended + 1] = not stays and id or nil
      ownLeases[#ownLeases + 1] = action ~= 's' and ownLease(token, id) or nil
    elseif isHeld or value == nil then
      stillHeld = true
    end
    results[#results + 1], nextArg = result, nextArg + (ARGUMENT_COUNTS[action] or 0)
  end

  if #ownLeases > 0 then
    call('ZREM', LEASES, unpack(ownLeases))
  end
  if #ended > 0 then
    unpark(ended)
    call('HDEL', FLIGHT, unpack(ended))
  end
  if #ownLeases > 0 and (ARGV[at + 1] == 'whole' and not stillHeld or call('EXISTS', FLIGHT) == 0) then
    endLease(token)
  end
  return nextArg
end

local at = 9
while at <= #ARGV do
  at = settleLease(at)
end
results = table.concat(results)
if not string.find(results, '[^-]') then
  return reply({ results = results })
end
if ARGV[8] ~= '' then
  recordFailure(string.sub(ARGV[8], 2), lastRetryAt)
end
if #acked > 0 then
  recordSuccess()
  if ARGV[7] ~= '0' then
    remember(acked, ackedVersions, #acked, ARGV[7])
  end
end
hintScheduled()
return recordedReply({ results = results })
