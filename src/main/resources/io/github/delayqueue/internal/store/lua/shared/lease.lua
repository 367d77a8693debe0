-- Needs: clock

local function nextToken()
  local _, time = now()
  local token = digits(math.max((call('HGET', META, 'token') or 0) + 1, time))
  call('HSET', META, 'token', token)
  return token
end

-- The member of LEASES for an id that has a lease apart from its batch.
local function ownLease(token, id)
  return token .. ' ' .. id
end

-- The token in any member of LEASES or WAITING, and the id if it has one.
local function splitLease(member)
  local token, id = string.match(member, '^(%d+) (.*)$')
  return token or member, id
end

local batchIsLeased = {}

local function isLeased(token, id)
  if batchIsLeased[token] == nil then
    batchIsLeased[token] = call('ZSCORE', LEASES, token) ~= false
  end
  return batchIsLeased[token] or call('ZSCORE', LEASES, ownLease(token, id)) ~= false
end
