-- Needs: stamp letter

-- Reads a page of dead letters, or as much of it as one script should.
-- ARGV[5]  how many to skip
-- ARGV[6]  how many to read
-- Reply    total: the count of all letters; letters: each with id, payload, attempts, diedAt and reason

local total, values = call('ZCARD', DEAD), call('HLEN', LETTERS)
lostKey = values < total and LETTERS or values > total and DEAD

local page, bytes = {}, 0
for i, name in ipairs(call('ZRANGE', DEAD, ARGV[5], ARGV[5] + math.min(500, ARGV[6]) - 1)) do
  page[i] = readLetter(name)
  bytes = bytes + page[i].size
  if bytes > BYTE_BUDGET then
    break
  end
end
return reply({ total = total, letters = page })
