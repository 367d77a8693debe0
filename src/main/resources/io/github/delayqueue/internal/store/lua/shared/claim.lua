-- The format of a member of CLAIMS: two MessagePack values, which are the rows of a batch, {id, due, id,
-- due, ...}, and the name of the process that holds it. Its score is the token. A lease that the first
-- release took has no member, and one that it reclaimed leaves one.

-- Returns the member.
local function writeClaim(token, rows, holder)
  local member = cmsgpack.pack(rows, holder)
  call('ZADD', CLAIMS, token, member)
  return member
end

-- The rows and the holder of the claim with this token, or nothing.
local function unpackClaim(token)
  return cmsgpack.unpack(call('ZRANGE', CLAIMS, token, token, 'BYSCORE')[1] or '')
end

-- The ids that were claimed with this token, or nil.
local function readClaim(token)
  local rows, ids = unpackClaim(token), {}
  for i = 1, rows and #rows or 0, 2 do
    ids[#ids + 1] = rows[i]
  end
  return rows and ids
end

-- The process that claimed with this token, as pid@host, or nil if the claim does not say.
local function holderOf(token)
  local _, holder = unpackClaim(token)
  return holder
end

local function dropClaim(token)
  if call('ZCOUNT', CLAIMS, token, token) > 0 then
    local rank = call('ZCOUNT', CLAIMS, '-inf', '(' .. token)
    call('ZREMRANGEBYRANK', CLAIMS, rank, rank)
  end
end

-- Ends a whole lease.
local function endLease(token)
  dropClaim(token)
  call('ZREM', LEASES, token)
end

-- The token of the oldest claim that still has its lease, and how many without one come before it.
local function oldestClaim()
  for rank = 0, 99 do
    local score = call('ZRANGE', CLAIMS, rank, rank, 'WITHSCORES')[2]
    if not score or call('ZSCORE', LEASES, digits(score)) then
      return tonumber(score), rank
    end
  end
  return nil, 100
end
