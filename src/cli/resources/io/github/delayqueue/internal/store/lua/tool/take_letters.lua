-- Needs: stamp receipt when_full not_while_migrating redrive

-- Redrives or purges dead letters by name. Each id's newest letter must come first.
-- ARGV[5]  redrive or purge
-- ARGV[6]  the offset in ms
-- ARGV[7]  onwards: the names
-- Reply    results: one character for as many letters as fit the byte budget: d (taken), - (was gone), or
--          k (kept until its id's attempt is over)

local results, bytes, terms = {}, 0, ARGV[5] == 'redrive' and { offset = ARGV[6] + 0, remembers = true }
for at = 7, #ARGV do
  local isThere = call('ZSCORE', DEAD, ARGV[at])
  local isGone, read = takeLetter(ARGV[at], isThere and terms)
  results[#results + 1], bytes = not isThere and '-' or isGone and 'd' or 'k', bytes + read
  if bytes > BYTE_BUDGET then
    break
  end
end
finishTakingLetters()
return recordedReply({ results = table.concat(results) })
