-- Needs: counter

-- Makes every later token, and so every later sequence, higher than the sequence of this counter value.
local function passSequence(value)
  local sequence = sequenceOf(value)
  if sequence > (call('HGET', META, 'token') or 0) + 0 then
    call('HSET', META, 'token', digits(sequence))
  end
end
