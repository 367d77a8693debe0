-- Drops a waiting attempt. Without its lease, the id in FLIGHT may be another attempt by now.
local function dropWaiting(lease)
  call('ZREM', WAITING, lease)
  if call('ZREM', LEASES, lease) == 1 then
    local _, id = splitLease(lease)
    call('HDEL', FLIGHT, id)
    unpark({ id })
  end
end
