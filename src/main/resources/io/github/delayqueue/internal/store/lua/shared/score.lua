-- A parked follow-up's score is its due time multiplied by PARK. A power of two loses no digit.
local PARK, FIRST_PARKED, LAST_PARKED = 2 ^ 100, '1.2676506002282294e30', '1.141798154164768e46'

-- The due time that a score stands for, and whether it is parked.
local function dueOf(score)
  score = tonumber(score)
  if score >= PARK and score <= PARK * 2 ^ 53 then
    return score / PARK, true
  end
  return score, false
end

local function parkedScore(due)
  return math.max(1, due) * PARK
end

local function anyIsParked()
  return call('ZCOUNT', PENDING, FIRST_PARKED, LAST_PARKED) > 0
end
