-- Pauses or resumes every consumer.
-- KEYS     pending, meta
-- ARGV[4]  pause or resume
-- Returns  a hint

-- The delete comes first either way, so that a full server takes the write.
call('HDEL', META, 'paused')
if ARGV[4] == 'pause' then
  call('HSET', META, 'paused', '1')
  return { false }
end
return { hint(-2 ^ 53, math.huge) }
