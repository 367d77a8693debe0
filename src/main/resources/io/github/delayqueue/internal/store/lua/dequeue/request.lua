-- Needs: clock

-- Reads the arguments of a dequeue, and the state that its steps share.
-- ARGV[5]   poll, claim or peek
-- ARGV[6]   the batch size
-- ARGV[7]   the offset in ms
-- ARGV[8]   the linger in ms
-- ARGV[9]   this shard's limit in ids per second, or 0
-- ARGV[10]  for how many ms to remember versions, or 0
-- ARGV[11]  1 to look for a batch although reclaim.lua has work left
-- A poll has no further arguments.
-- ARGV[12]  the lease time in ms
-- ARGV[13]  the limit of attempts, or 0
-- ARGV[14]  the token before which a failure splits no batch, or 'tasks' if each id is handled apart
-- ARGV[15]  'idle' or 'busy' for a worker with or without other calls under way, and else empty
-- ARGV[16]  1 if the ids recur
-- ARGV[17]  for a probe, its place among the due ids, from 0 for the oldest to 1 for the newest; and else empty
-- ARGV[18]  the process that claims, as pid@host

local mode, batchSize, offset, linger = ARGV[5], ARGV[6] + 0, ARGV[7] + 0, ARGV[8] + 0
local rate, rememberFor, hasReclaimed = ARGV[9] + 0, ARGV[10], ARGV[11] == '1'
local leaseTime, maxAttempts, unsplitUntil = ARGV[12], tonumber(ARGV[13]), ARGV[14]
local workerState, recurs, probePlace, holder = ARGV[15], ARGV[16] == '1', tonumber(ARGV[17]), ARGV[18]

local time, timeMicros = now()
local paused, sweep, bucketEmptyAt, failing = unpack(call('HMGET', META, 'paused', 'sweep', 'emptyAt', 'failing'))

local function waitFor(wait)
  return reply({ status = 'wait', micros = math.max(0, math.min(2 ^ 52, math.ceil(wait))) })
end
