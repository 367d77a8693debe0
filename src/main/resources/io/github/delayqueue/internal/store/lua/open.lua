-- Stamps a queue, or checks its stamp. This is all that taking over a plain sorted set takes.
-- ARGV[5]  'root' if the ids belong in shards, so that this sorted set must be empty
-- ARGV[6]  'check' to write nothing
-- Reply    written: whether the stamp had to be written

local stamp = call('HGET', META, 'stamp')
if stamp and stamp ~= ARGV[2] then
  return redis.error_reply('REFUSED key ' .. META .. ' says [' .. stamp
    .. '] but this queue was built as [' .. ARGV[2] .. ']. A queue keeps the kind and the shards of its first write:'
    .. ' build it with those, or use another name')
end
local pending = call('ZCARD', PENDING)
if ARGV[5] == 'root' and pending > 0 then
  return redis.error_reply('REFUSED key ' .. PENDING .. ' holds ' .. pending
    .. ' ids that shards would strand: drain it first, or use another name')
end
if stamp or ARGV[6] == 'check' then
  return reply({ written = false })
end

local payloads, infos = call('HLEN', PAYLOADS), call('HLEN', PENDING_INFO)
-- A full server lets a script write on if its first write is a delete.
call('HDEL', META, 'stamp')
-- Payloads that outlived their meta key are of unknown size, so they count as large.
call('HSET', META, 'stamp', ARGV[2], 'payloads', payloads, 'marks', infos,
  'largest', payloads > 0 and 1048576 or 0)
return reply({ written = true })
