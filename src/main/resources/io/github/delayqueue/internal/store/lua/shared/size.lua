-- Needs: stamp

-- META's 'largest' bounds the size of every payload, so that scripts know how many they may read at once.
-- LARGE lists the ids that may have more than LARGE_BYTES, by which that bound comes down again. The
-- first release lists none, so this holds only while 'listed' equals 'largest'.

local LARGE_BYTES = 4096

local function allAreListed()
  return largest <= LARGE_BYTES or call('HGET', META, 'listed') == digits(largest)
end

local function setLargest(size)
  call('HSET', META, 'largest', digits(size), 'listed', allAreListed() and digits(size) or '')
  largest = size
end

local function recordSize(id, size)
  if size > LARGE_BYTES then
    call('ZADD', LARGE, 'GT', size, id)
  end
  if size > largest then
    setLargest(size)
  end
end
