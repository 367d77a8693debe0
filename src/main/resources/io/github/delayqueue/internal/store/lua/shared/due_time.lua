-- Needs: clock

-- A time in an argument is a due time in ms, or '+' and a delay, or '=' and the queue's own delay.

local function isQueueDelay(when)
  return string.byte(when) == 61
end

-- The due time, as text.
local function timeOf(when)
  return (isQueueDelay(when) or string.byte(when) == 43) and digits(string.sub(when, 2) + now()) or when
end
