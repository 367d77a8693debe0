-- What the scripts share that read dead letters.

-- Parses a value of LETTERS: "diedAt attempts version length error" and, if there is one,
-- "+payload". A letter whose value is lost keeps its id.
local function readLetter(name)
  local value = call('HGET', LETTERS, name)
  local diedAt, attempts, version, length, rest =
    string.match(value or '0 0  0 ', '^(%d+) (%d+) (%d*) (%d+) ()')
  return {
    id = string.sub(name, 1, -18),
    diedAt = tonumber(diedAt),
    attempts = tonumber(attempts),
    version = version,
    reason = string.sub(value or '', rest, rest + length - 1),
    payload = value and #value >= rest + length and string.sub(value, rest + length + 1),
    size = value and #value or 0,
  }
end
