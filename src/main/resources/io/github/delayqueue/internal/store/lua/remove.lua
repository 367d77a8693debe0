-- Needs: stamp receipt when_full not_while_migrating budget flight lease run_info group schedule wait

-- Takes ids out of the queue. One in flight stays with its holder, but will not come back.
-- ARGV[5]  onwards: the ids, each once
-- Reply    done: how many of the ids fitted the byte budget; removed: how many of those were pending, or
--          in flight and not yet removed; held: how many of those somebody holds

local last, onlyInFlight, holders = #ARGV, 0, 0
if call('HLEN', FLIGHT) > 0 then
  local values = readWithin(BYTE_BUDGET, FLIGHT, ARGV, 5, last)
  last = 4 + #values
  for i, value in ipairs(values) do
    local id, held = ARGV[4 + i], value and parseFlight(value)
    if held and held.onFailure ~= REMOVED and not call('ZSCORE', PENDING, id) then
      onlyInFlight = onlyInFlight + 1
    end
    if held and held.isExtra then
      call('HDEL', RUN_INFO, runInfoField(id, held))
    end
    local lease = held and ownLease(held.token, id)
    if held and stopWaiting(lease) then
      call('ZREM', LEASES, lease)
      call('HDEL', FLIGHT, id)
    elseif held then
      holders = holders + 1
      call('HSET', FLIGHT, id, formatFlight(held.token, '0', '0', REMOVED, held.version))
    end
  end
end

local pending = unschedule({ unpack(ARGV, 5, last) })
if GROUPED then
  renewTurns()
end
call('HDEL', RUN_INFO, unpack(ARGV, 5, last))
call('HDEL', STOPPED, unpack(ARGV, 5, last))
return recordedReply({ done = last - 4, removed = pending + onlyInFlight, held = holders })
