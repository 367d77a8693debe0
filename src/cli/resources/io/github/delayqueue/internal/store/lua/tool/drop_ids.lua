-- Needs: stamp receipt when_full not_while_migrating lease run_info schedule wait tool/record

-- Drops ids that another queue has now, unless they have changed since they were read.
-- ARGV[5]  onwards: each id, and the fingerprint of its record
-- Reply    results: one character for as many ids as fit the byte budget: d (dropped), or - (left)

local results, bytes = {}, 0
for at = 5, #ARGV, 2 do
  local id = ARGV[at]
  local record = recordOf(id)
  local drops = record and record.fingerprint == ARGV[at + 1] and not record.isHeld
  if drops then
    unschedule({ id })
    call('HDEL', RUN_INFO, id, id .. EXTRA_SUFFIX)
    call('ZREM', LARGE, id)
    if record.attempt then
      dropWaiting(ownLease(record.token, id))
    end
  end
  results[#results + 1], bytes = drops and 'd' or '-', bytes + (record and record.size or 0)
  if bytes > 2 * BYTE_BUDGET then
    break
  end
end
if GROUPED then
  -- Only a dequeue drops the stale members of the index, and a queue that was moved stays paused.
  if call('EXISTS', PENDING, FLIGHT) == 0 then
    call('UNLINK', GROUP_IDS, GROUP_TURNS, GROUP_HELD)
  end
end
hintScheduled()
return recordedReply({ results = table.concat(results) })
