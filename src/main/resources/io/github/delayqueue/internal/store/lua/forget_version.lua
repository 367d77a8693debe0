-- Needs: stamp receipt when_full flight pending_info tally version

-- Takes the version from an id's pending entry and from its attempt in flight, and forgets the remembered one.
-- ARGV[5]  the id
-- Reply    had: whether the id had a version in one of these places

local id = ARGV[5]
local had = rememberedIn(call('HGET', VERSIONS, id)) ~= ''
call('HDEL', VERSIONS, id)
call('ZREM', FORGETTING, id)

local attempts, version, latest = parsePendingInfo(call('ZSCORE', PENDING, id) and call('HGET', PENDING_INFO, id))
if version ~= '' then
  had = true
  local info = formatPendingInfo(attempts, '', latest)
  if info == NO_PENDING_INFO then
    tallied('HDEL', PENDING_INFO, id)
  else
    tallied('HSET', PENDING_INFO, id, info)
  end
end

local value = call('HGET', FLIGHT, id)
if value and parseFlight(value).version ~= '' then
  had = true
  call('HSET', FLIGHT, id, withoutVersion(value))
  -- Its holder still knows the version, and ack.lua must not take that one.
  call('HSET', META, 'forgotAt', call('HGET', META, 'token') or parseFlight(value).token)
end
return (had and recordedReply or reply)({ had = had })
