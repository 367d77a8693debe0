-- Needs: stamp receipt hint

-- Pauses or resumes every consumer.
-- ARGV[5]  pause or resume

-- The delete comes first either way, so that a full server takes the write.
call('HDEL', META, 'paused')
if ARGV[5] == 'pause' then
  call('HSET', META, 'paused', '1')
else
  sendHint(-2 ^ 53, math.huge)
end
return reply({})
