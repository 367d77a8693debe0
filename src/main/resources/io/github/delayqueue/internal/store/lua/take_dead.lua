-- Redrives or purges a few dead letters, each id's newest first.
-- ARGV[5]  redrive or purge
-- ARGV[6]  the offset in ms
-- ARGV[7]  1 if versions are remembered
-- ARGV[8]  the `last` of the step before, or empty
-- ARGV[9]  onwards: the ids; with none, every letter
-- Reply    taken: how many letters were; idsDone: how many of the ids are done, where 1 stands for
--          every letter; last: the name of the letter at which it stopped, if it did

local STEP = 200
local seen, taken, bytes, last = 0, 0, 0, ARGV[8]

-- Returns whether it has reached the end of the range.
local function take(max, min)
  for _, name in ipairs(call('ZRANGE', DEAD, last ~= '' and '(' .. last or max, min, 'BYLEX', 'REV', 'LIMIT', '0', STEP - seen)) do
    local read, stays = 0, false
    if ARGV[5] == 'redrive' then
      local letter = readLetter(name)
      letter.resumesAt = readStop(name)
      read, stays = redrive(letter, ARGV[6] + 0, ARGV[7] == '1')
      bytes = bytes + letter.size + read
    end
    if not stays then
      dropStop(name)
      dropLetter(name)
      taken = taken + 1
    end
    seen, last = seen + 1, name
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
if call('EXISTS', DEAD) == 0 then
  call('UNLINK', LETTERS, DEATHS, STOPPED)
end
hintScheduled()
return recordedReply({ taken = taken, idsDone = done, last = last })
