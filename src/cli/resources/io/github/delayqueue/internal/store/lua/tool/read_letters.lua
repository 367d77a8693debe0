-- Needs: stamp counter letter

-- Reads a page of dead letters, in falling order of their names. So each id's newest letter comes first.
-- ARGV[5]  the id whose letters to read, or empty for all
-- ARGV[6]  1 to give the payloads. A counter queue always gives the sequence and the sums
-- ARGV[7]  and ARGV[8]: the id and the token of the last letter of the page before, if there was one
-- Reply    letters: as letter.lua reads them, each with resumesAt if it resumes its series

local max, min = '+', '-'
if ARGV[5] ~= '' then
  max, min = lettersOf(ARGV[5])
end
local page, bytes = {}, 0
local from = ARGV[7] and '(' .. letterName(ARGV[7], ARGV[8]) or max
-- The dashboard repeats the pass without payloads on a busy server, so its pages are shorter.
local count = ARGV[6] == '1' and '500' or '200'
for i, name in ipairs(call('ZRANGE', DEAD, from, min, 'BYLEX', 'REV', 'LIMIT', '0', count)) do
  page[i] = readLetter(name)
  page[i].resumesAt = readStop(name)
  if COUNTERS then
    local value = freezeCounter(page[i].payload, page[i].token)
    page[i].payload = ARGV[6] == '1' and value or freezeCounter(dropCounterPayload(value), sequenceOf(value))
  else
    page[i].payload = ARGV[6] == '1' and page[i].payload
  end
  bytes = bytes + page[i].size
  if bytes > BYTE_BUDGET then
    break
  end
end
return reply({ letters = page })
