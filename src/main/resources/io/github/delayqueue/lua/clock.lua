-- Opens every script that needs the time.
-- ARGV[1]  a test's time in epoch ms, or empty for the server's clock

local call = redis.call
local micros

-- The time in epoch ms and in epoch microseconds. It stands still for the whole script.
local function now()
  if not micros then
    if ARGV[1] == '' then
      local time = call('TIME')
      micros = time[1] * 1000000 + time[2]
    else
      micros = ARGV[1] * 1000
    end
  end
  return (micros - micros % 1000) / 1000, micros
end

-- Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format('%.0f', number)
end

-- The due time, as text, of an argument that is either that or '+' and a delay in ms.
local function timeOf(when)
  return string.byte(when) == 43 and digits(string.sub(when, 2) + now()) or when
end
