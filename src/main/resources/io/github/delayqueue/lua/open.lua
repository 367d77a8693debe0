-- Stamps a queue, or checks its stamp. This is all that taking over a plain sorted set takes.
-- KEYS     pending, meta, payloads, marks
-- ARGV[1]  the stamp
-- ARGV[2]  'root' if the ids belong in shards, so that this sorted set must be empty
-- Returns  1 if the stamp was written, 0 if it was there

local PENDING, META, PAYLOADS, MARKS = unpack(KEYS)
local call = redis.call

local stamp = call('HGET', META, 'stamp')
if stamp and stamp ~= ARGV[1] then
  return redis.error_reply('REFUSED key ' .. META .. ' says [' .. stamp
    .. '] but this queue was built as [' .. ARGV[1] .. ']')
end
local pending = call('ZCARD', PENDING)
if ARGV[2] == 'root' and pending > 0 then
  return redis.error_reply('REFUSED key ' .. PENDING .. ' holds ' .. pending
    .. ' ids that shards would strand: drain it first, or use another name')
end
if stamp then
  return 0
end

local payloads, marks = call('HLEN', PAYLOADS), call('HLEN', MARKS)
-- A full server lets a script write on if its first write is a delete.
call('HDEL', META, 'stamp')
-- Payloads that outlived their meta key are of unknown size, so they count as large.
call('HSET', META, 'stamp', ARGV[1], 'payloads', payloads, 'marks', marks,
  'largest', payloads > 0 and 1048576 or 0)
return 1
