-- Reads a page of dead letters, or as much of it as one script should.
-- KEYS     all eight
-- ARGV[4]  how many to skip
-- ARGV[5]  how many to read
-- Returns  {letters in all, a key found to have lost data, {id, payload, attempts, time, error}, ...}

local total, values = call('ZCARD', DEAD), call('HLEN', LETTERS)
local page, bytes = { total, values < total and LETTERS or values > total and DEAD }, 0
for _, name in ipairs(call('ZRANGE', DEAD, ARGV[4], ARGV[4] + math.min(500, ARGV[5]) - 1)) do
  local letter = readLetter(name)
  page[#page + 1] = { letter.id, letter.payload, letter.attempts, letter.diedAt, letter.reason }
  bytes = bytes + letter.size
  if bytes > BYTE_BUDGET then
    break
  end
end
return page
