-- Needs: stamp when_full not_while_migrating clock letter

-- One step of dropping the oldest dead letters.
-- ARGV[5]  the most letters to keep, or 0
-- ARGV[6]  their greatest age in ms, or 0
-- ARGV[7]  the rank that the last step gave
-- Reply    rank: that for the next step; more: whether one is needed

local STEP, rank = 200, ARGV[7] + 0
local letters, indexed = call('ZCARD', DEAD), call('ZCARD', DEATHS)

-- The first release writes and takes letters without DEATHS, which must be whole to show the oldest.
if letters ~= indexed then
  local bytes = 0
  for _, name in ipairs(call('ZRANGE', letters > indexed and DEAD or DEATHS, rank, rank + STEP - 1)) do
    if not call('ZSCORE', DEAD, name) then
      call('ZREM', DEATHS, name)
      rank = rank - 1
    elseif not call('ZSCORE', DEATHS, name) then
      local letter = readLetter(name)
      call('ZADD', DEATHS, digits(letter.diedAt), name)
      bytes = bytes + letter.size
    end
    rank = rank + 1
    if bytes > BYTE_BUDGET then
      break
    end
  end
  return reply({ rank = rank < math.max(letters, indexed) and rank or 0, more = true })
end

local tooMany = ARGV[5] ~= '0' and letters - ARGV[5] or 0
local tooOld = ARGV[6] ~= '0' and call('ZCOUNT', DEATHS, '-inf', digits(now() - ARGV[6])) or 0
local count = math.min(STEP, math.max(tooMany, tooOld))
for _, name in ipairs(count > 0 and call('ZRANGE', DEATHS, '0', count - 1) or {}) do
  dropLetter(name)
end
return reply({ rank = 0, more = count == STEP or call('ZCARD', DEAD) ~= call('ZCARD', DEATHS) })
