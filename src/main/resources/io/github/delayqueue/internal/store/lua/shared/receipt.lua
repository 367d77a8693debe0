-- Makes a script safe to send twice: a repeat gets the first reply and changes nothing. One caller at a
-- time uses a RECEIPT, and the call's 16-digit serial number grows with each use. A '!' after the number
-- says that the call is being sent again.
local isRepeat, answeredSerial = #ARGV[4] > 16, RECEIPT and call('GETRANGE', RECEIPT, '2', '17') or ''
if answeredSerial == (isRepeat and string.sub(ARGV[4], 1, 16) or ARGV[4]) then
  return call('GET', RECEIPT)
elseif answeredSerial > ARGV[4] then
  return redis.error_reply('REFUSED the caller has given up on this call')
end

-- The reply of a call that is not over, and comes again with the same serial number.
local interimReply = reply

-- The reply of a call that has changed something.
local function recordedReply(fields)
  local packed = interimReply(fields)
  call('SET', RECEIPT, packed, 'PX', '120000')
  return packed
end

-- The first copy of a repeated call may still arrive, so every reply is recorded and turns it away.
if isRepeat and RECEIPT then
  reply = function(fields)
    -- A full server lets a script write on if its first write adds no data.
    call('PEXPIRE', RECEIPT, '120000')
    return recordedReply(fields)
  end
end
