-- Needs: stamp receipt when_full not_while_migrating letter redrive

-- Redrives or purges the given dead letters. Each id's newest letter must come first.
-- ARGV[5]  redrive or purge
-- ARGV[6]  the offset in ms
-- ARGV[7]  onwards: each letter's id and token
-- Reply    results: one character for as many letters as fit the byte budget: d (taken), - (was gone), or
--          k (kept until its id's attempt is over)

local results, bytes, terms = {}, 0, ARGV[5] == 'redrive' and { offset = ARGV[6] + 0, remembers = true }
for at = 7, #ARGV, 2 do
  local name = letterName(ARGV[at], ARGV[at + 1])
  local isThere = call('ZSCORE', DEAD, name)
  local isGone, read = takeLetter(name, isThere and terms)
  results[#results + 1], bytes = not isThere and '-' or isGone and 'd' or 'k', bytes + read
  if bytes > BYTE_BUDGET then
    break
  end
end
finishTakingLetters()
return recordedReply({ results = table.concat(results) })
