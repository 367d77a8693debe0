-- Needs: stamp receipt when_full not_while_migrating budget claim end_attempt flight lease run_info

-- Ends the attempts of ids of one or more leases.
-- ARGV[5]  the queue's rule for repeats
-- ARGV[6]  for how many ms to remember versions, or 0
-- ARGV[7]  '+' and the last error if an attempt has failed, and else empty
-- ARGV[8]  onwards, for each lease: its token; 'whole' if the ids are its whole batch; the size of that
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
local PREPARE_LAST_RUN, LEAVE = 's', '-'
local results = {}

local function prepareLastRun(id, held, nextRun)
  local info = readRunInfo(runInfoField(id, held))
  info.token, info.next = held.token, nextRun
  writeRunInfo(runInfoField(id, held), info)
end

-- Settles the lease whose arguments begin at `at`, and returns where the next one's begin.
local function settleLease(at)
  local token, actions, firstId = ARGV[at], ARGV[at + 4], at + 5
  local terms = { batchSize = ARGV[at + 2], offset = ARGV[at + 3] + 0, restarts = ARGV[5] == 'restart' }
  local nextArg, ownLeases, stillHeld = firstId + #actions, {}, false
  -- A batch fits the budget, but an id that has left it may be in flight again with any payload.
  local values = readWithin(2 * BYTE_BUDGET, FLIGHT, ARGV, firstId, nextArg - 1)
  for i = 1, #actions do
    local id, action, value, result = ARGV[firstId + i - 1], string.sub(actions, i, i), values[i], LEAVE
    if value == nil and action ~= LEAVE and isLeased(token, id) then
      value = call('HGET', FLIGHT, id)
    end
    local held = value and parseFlight(value)
    local isHeld = held and held.token == token and isLeased(token, id)
    local argumentCount = ARGUMENT_COUNTS[action] or 0
    if isHeld and action == PREPARE_LAST_RUN then
      prepareLastRun(id, held, ARGV[nextArg])
      result = action
    elseif isHeld and action ~= LEAVE then
      result = endAttempt(id, held, terms, action, argumentCount > 0 and ARGV[nextArg], ARGV[nextArg + 1])
      ownLeases[#ownLeases + 1] = ownLease(token, id)
    elseif isHeld or value == nil then
      stillHeld = true
    end
    results[#results + 1], nextArg = result, nextArg + argumentCount
  end

  if #ownLeases > 0 then
    call('ZREM', LEASES, unpack(ownLeases))
  end
  leaveFlight()
  if #ownLeases > 0 and (ARGV[at + 1] == 'whole' and not stillHeld or call('EXISTS', FLIGHT) == 0) then
    endLease(token)
  end
  return nextArg
end

local at = 8
while at <= #ARGV do
  at = settleLease(at)
end
results = table.concat(results)
if not string.find(results, '[^-]') then
  return reply({ results = results })
end
recordEndings(ARGV[7] ~= '' and string.sub(ARGV[7], 2), ARGV[6])
return recordedReply({ results = results })
