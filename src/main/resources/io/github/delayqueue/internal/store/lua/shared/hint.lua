-- Needs: clock

-- Tells waiting consumers the microseconds until `due`. An ACL may deny PUBLISH, which costs latency only.
local function publishHint(due)
  local _, time = now()
  hint = math.max(-2 ^ 52, math.min(2 ^ 52, math.ceil(due * 1000 - time)))
  if ARGV[3] ~= '' then
    redis.pcall('PUBLISH', ARGV[3], digits(hint))
  end
end

-- The same, if no id but the `count` just written is due by then.
local function sendHint(due, count)
  if count > 0 and call('ZCOUNT', PENDING, '-inf', due) <= count then
    publishHint(due)
  end
end
