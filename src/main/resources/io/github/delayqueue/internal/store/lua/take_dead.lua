-- Needs: stamp receipt when_full not_while_migrating letter redrive

-- Redrives or purges a few dead letters, each id's newest first.
-- ARGV[5]  redrive or purge
-- ARGV[6]  the offset in ms
-- ARGV[7]  1 if versions are remembered
-- ARGV[8]  the `last` of the step before, or empty
-- ARGV[9]  onwards: the ids; with none, every letter
-- Reply    taken: how many letters were; idsDone: how many of the ids are done, where 1 stands for
--          every letter; last: the name of the letter at which it stopped, if it did

local STEP, terms = 200, ARGV[5] == 'redrive' and { offset = ARGV[6] + 0, remembers = ARGV[7] == '1' }
local seen, taken, bytes, last = 0, 0, 0, ARGV[8]

-- Returns whether it has reached the end of the range.
local function take(max, min)
  local from = last ~= '' and '(' .. last or max
  for _, name in ipairs(call('ZRANGE', DEAD, from, min, 'BYLEX', 'REV', 'LIMIT', '0', STEP - seen)) do
    local isGone, read = takeLetter(name, terms)
    seen, taken, bytes, last = seen + 1, taken + (isGone and 1 or 0), bytes + read, name
    if seen == STEP or bytes > BYTE_BUDGET then
      return false
    end
  end
  last = ''
  return true
end

local done = 0
if #ARGV == 8 then
  done = take('+', '-') and 1 or 0
end
for i = 9, #ARGV do
  if not take(lettersOf(ARGV[i])) then
    break
  end
  done = done + 1
end
finishTakingLetters()
return recordedReply({ taken = taken, idsDone = done, last = last })
