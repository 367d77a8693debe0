-- Needs: stamp receipt when_full not_while_migrating budget claim clock end_attempt flight lease schedule score
-- Needs: reclaim/sweep reclaim/take_back

-- One step of taking back the ids of expired leases, and of mending the loss of FLIGHT or LEASES.
-- ARGV[5]  and ARGV[6]: see reclaim/take_back.lua
-- Reply    more: whether another step is needed; reclaimed: how many ids were; died: those that died

local leases = call('ZCARD', LEASES)

if call('HLEN', FLIGHT) == 0 then
  call('UNLINK', LEASES, CLAIMS, WAITING)
  call('HDEL', META, 'sweep')
  local stranded = call('ZRANGE', PENDING, FIRST_PARKED, LAST_PARKED, 'BYSCORE', 'LIMIT', '0', '500')
  if #stranded > 0 then
    unpark(stranded)
  end
  lostKey = leases + #stranded > 0 and FLIGHT
  hintScheduled()
  return recordedReply({ more = #stranded == 500, reclaimed = 0 })
end

-- Takes whole leases, until the script has seen 200 ids or used its byte budget.
local function endExpiredLeases()
  local seen, bytes = 0, 0
  for _, lease in ipairs(call('ZRANGE', LEASES, '-inf', digits(now()), 'BYSCORE', 'LIMIT', '0', '200')) do
    local token, ownId = splitLease(lease)
    local ids, values, size = ownId and { ownId } or readClaim(token), {}, 0
    if ownId then
      call('ZREM', LEASES, lease)
    else
      endLease(token)
      batchIsLeased[token] = false
    end
    if ids then
      values, size = readWithin(2 * BYTE_BUDGET, FLIGHT, ids, 1, #ids)
    end
    for i, value in ipairs(values) do
      if value then
        takeBack(ids[i], parseFlight(value), not ownId and #ids)
      end
    end
    if not ids or #values < #ids then
      startSweep()
    end
    seen, bytes = seen + #values, bytes + size
    if seen >= 200 or bytes >= BYTE_BUDGET then
      return
    end
  end
end

local sweep = call('HGET', META, 'sweep')
if not sweep and leases == 0 then
  lostKey = LEASES
  startSweep()
elseif not sweep then
  endExpiredLeases()
else
  sweepOneStep(sweep)
end

if call('EXISTS', FLIGHT) == 0 then
  call('UNLINK', LEASES, CLAIMS, WAITING)
  call('HDEL', META, 'sweep')
end
recordEndings(reclaimed > 0 and LEASE_EXPIRED, '0')
local more = call('HEXISTS', META, 'sweep') == 1 or call('ZCOUNT', LEASES, '-inf', digits(now())) > 0
return recordedReply({ more = more, reclaimed = reclaimed, died = died })
