-- Opens every script of a queue, after clock.lua. docs/format.md describes the keys.
-- KEYS     as many of the eight keys below as the script needs, then any of its own
-- ARGV[2]  the stamp that the meta key must hold
-- ARGV[3]  the channel for hints, or empty

local PENDING, META, PAYLOADS, MARKS, FLIGHT, LEASES, DEAD, LETTERS = unpack(KEYS)

-- A parked follow-up's score is its due time multiplied by PARK. A power of two loses no digit.
local PARK, FIRST_PARKED, LAST_PARKED = 2 ^ 100, '1.2676506002282294e30', '1.141798154164768e46'
-- The payload bytes that one script moves, unless a single payload is larger.
local BYTE_BUDGET = 1048576

local meta = call('HMGET', META, 'stamp', 'payloads', 'marks', 'largest')
if meta[1] ~= ARGV[2] then
  return redis.error_reply('UNOPENED the stamp is missing or different')
end
local payloadCount, markCount, largest = meta[2] + 0, meta[3] + 0, meta[4] + 0

-- The due time that a score stands for, and whether it is parked.
local function dueOf(score)
  score = tonumber(score)
  if score >= PARK and score <= PARK * 2 ^ 53 then
    return score / PARK, true
  end
  return score, false
end

-- Runs HSET or HDEL on PAYLOADS or MARKS and keeps their tally, by which a lost key is noticed.
local function tallied(command, key, ...)
  local changed = call(command, key, ...)
  if changed > 0 then
    call('HINCRBY', META, key == PAYLOADS and 'payloads' or 'marks',
      digits(command == 'HSET' and changed or -changed))
  end
end

-- A mark's attempts used, version and latest due time. Each may be empty.
local function readMark(mark)
  return string.match(mark or ',,', '^(%d*),(%d*),(.*)$')
end

-- Tells waiting consumers the microseconds until `due` and returns them, if no id but the `count`
-- just written is due by then. An ACL may deny PUBLISH, which costs latency only.
local function hint(due, count)
  if call('ZCOUNT', PENDING, '-inf', due) > count then
    return false
  end
  local _, time = now()
  local wait = math.max(-2 ^ 52, math.min(2 ^ 52, math.ceil(due * 1000 - time)))
  if ARGV[3] ~= '' then
    redis.pcall('PUBLISH', ARGV[3], digits(wait))
  end
  return wait
end
