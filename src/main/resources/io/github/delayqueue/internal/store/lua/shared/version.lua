-- Needs: clock

-- The format of a value of VERSIONS: the version in 19 digits, and then the time at which it is
-- forgotten. FORGETTING sorts the same ids by that time.

local function forgetTimeIn(value)
  return string.sub(value, 20) + 0
end

-- The remembered version in a value, or ''.
local function rememberedIn(value)
  return value and forgetTimeIn(value) > now() and string.sub(value, 1, 19) or ''
end

-- Whether a value says that this version is done with. A run that `mayRepeat` may have the remembered one.
local function isRemembered(version, value, mayRepeat)
  local known = rememberedIn(value)
  return version < known or version == known and not mayRepeat
end

-- Remembers the versions of the first `count` ids for `window` ms. An id without one has ''.
local function remember(ids, versions, count, window)
  local expiry, fields, members = digits(now() + window), {}, {}
  for i, value in ipairs(call('HMGET', VERSIONS, unpack(ids, 1, count))) do
    if versions[i] ~= '' then
      local known, at = rememberedIn(value), #fields
      fields[at + 1], fields[at + 2] = ids[i], (known > versions[i] and known or versions[i]) .. expiry
      members[at + 1], members[at + 2] = expiry, ids[i]
    end
  end
  if #fields > 0 then
    call('HSET', VERSIONS, unpack(fields))
    call('ZADD', FORGETTING, unpack(members))
    -- Consumers forget in steps. The keys expire only if no consumer has looked for an hour.
    local life = digits(call('ZRANGE', FORGETTING, '-1', '-1', 'WITHSCORES')[2] - now() + 3600000)
    call('PEXPIRE', VERSIONS, life)
    call('PEXPIRE', FORGETTING, life)
  end
end
