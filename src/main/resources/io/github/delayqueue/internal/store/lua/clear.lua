-- Needs: stamp receipt when_full

-- Drops every pending id, and stops those in flight from coming back.
-- Reply  cleared: how many were pending; waiting: whether end_waiting.lua has work

local pending = call('ZCARD', PENDING)
if COUNTERS then
  -- As in stats.lua, a frozen attempt that waits counts as pending.
  pending = pending + call('ZCARD', WAITING)
end
call('UNLINK', PENDING, PAYLOADS, PENDING_INFO, RUN_INFO, STOPPED)
if GROUPED then
  call('UNLINK', GROUP_IDS, GROUP_TURNS)
end
call('HSET', META, 'payloads', '0', 'marks', '0', 'cleared', call('HGET', META, 'token') or '0')
return recordedReply({ cleared = pending, waiting = call('EXISTS', WAITING) == 1 })
