-- Needs: stamp receipt tool/unless_full letter tool/sequence

-- Stores dead letters that come from a file or from another queue.
-- ARGV[5]  onwards, for each letter: the id, the token, the time of death, the attempts, the version, the
--          error, '+' and any payload, 1 if it is of a series, and the time at which it resumes that, or empty
-- Reply    results: one character for as many letters as fit the byte budget: n (new), or m (the queue had it)

local results, bytes = {}, 0

-- More than a stored letter needs besides its error and its payload.
local HEADER_BYTES = 100

-- Whether the stored letter is this one. A much longer one is not read.
local function isSame(name, size, letter)
  if size > HEADER_BYTES + #letter.reason + #(letter.payload or '') then
    return false
  end
  local other = readLetter(name)
  bytes = bytes + size
  return other.diedAt == letter.diedAt and other.attempts == letter.attempt + 0 and other.version == letter.version
    and other.reason == letter.reason and (other.payload or false) == letter.payload
end

-- Another letter may have the name, above all if a file gives no tokens. A letter then tries the next three
-- tokens, and after them tokens that its content chooses from a growing range. So it needs few tries however
-- many letters collide, and it finds itself when it is put again. The range begins as one millisecond.
local function put(id, token, letter)
  local try, offset, digest = 0, 0, nil
  while true do
    letter.token = token + offset < 2 ^ 53 and token + offset or token - offset
    local name = letterName(id, letter.token)
    local size = call('HSTRLEN', LETTERS, name)
    if size == 0 then
      writeLetter(id, letter, letter.reason, letter.diedAt)
      return 'n'
    elseif isSame(name, size, letter) then
      return 'm'
    end
    try = try + 1
    if try <= 3 then
      offset = try
    else
      digest = redis.sha1hex(digest or table.concat({
        digits(letter.diedAt), letter.attempt, letter.version, #letter.reason, letter.reason,
        letter.payload and '+' .. letter.payload or '',
      }, ' '))
      offset = tonumber(string.sub(digest, 1, 8), 16) % (1000 * 16 ^ math.max(0, try - 5))
    end
  end
end

for at = 5, #ARGV, 9 do
  local letter = {
    diedAt = ARGV[at + 2] + 0, attempt = ARGV[at + 3], version = ARGV[at + 4], reason = ARGV[at + 5],
    payload = ARGV[at + 6] ~= '' and string.sub(ARGV[at + 6], 2), isOfSeries = ARGV[at + 7] == '1',
  }
  if COUNTERS then
    passSequence(letter.payload)
  end
  results[#results + 1] = put(ARGV[at], ARGV[at + 1] + 0, letter)
  if ARGV[at + 8] ~= '' then
    writeStop(ARGV[at], letter.token, ARGV[at + 8] + 0)
  end
  if bytes > BYTE_BUDGET then
    break
  end
end
return recordedReply({ results = table.concat(results) })
