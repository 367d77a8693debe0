-- Runs HSET or HDEL on PAYLOADS or PENDING_INFO and keeps their tally, by which a lost key is noticed.
local function tallied(command, key, ...)
  local changed = call(command, key, ...)
  if changed > 0 then
    call('HINCRBY', META, key == PAYLOADS and 'payloads' or 'marks',
      digits(command == 'HSET' and changed or -changed))
  end
end
