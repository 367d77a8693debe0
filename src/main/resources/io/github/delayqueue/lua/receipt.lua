-- Makes a script safe to send twice: a repeat gets the first answer and changes nothing.
-- KEYS[last]  the receipt, which one caller at a time uses
-- ARGV[4]     the call's 16-digit serial number, which grows with each use of that receipt

local RECEIPT = KEYS[#KEYS]
local answered = call('GETRANGE', RECEIPT, '1', '16')
if answered == ARGV[4] then
  return call('GET', RECEIPT)
elseif answered > ARGV[4] then
  return redis.error_reply('REFUSED the caller has given up on this call')
end

-- The answer of a call that changed nothing.
local function unrecorded(...)
  return cmsgpack.pack(ARGV[4], ...)
end

local function recorded(...)
  local answer = unrecorded(...)
  call('SET', RECEIPT, answer, 'PX', '120000')
  return answer
end
