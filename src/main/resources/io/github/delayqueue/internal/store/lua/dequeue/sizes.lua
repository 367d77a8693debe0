-- Needs: size stamp

-- Checks the next few ids in LARGE, and more while most of them have gone.
local function forgetLargePayloads()
  local rank = tonumber(call('HGET', META, 'largeRank') or 0)
  for _ = 1, 25 do
    local rows, gone = call('ZRANGE', LARGE, rank, rank + 19, 'WITHSCORES'), 0
    for i = 1, #rows, 2 do
      local size = math.max(call('HSTRLEN', PAYLOADS, rows[i]), call('HSTRLEN', FLIGHT, rows[i]))
      if size <= LARGE_BYTES then
        gone = gone + call('ZREM', LARGE, rows[i])
      elseif size < rows[i + 1] + 0 then
        call('ZADD', LARGE, size, rows[i])
      end
    end
    rank = #rows == 40 and rank + 20 - gone or 0
    if gone < 10 then
      break
    end
  end
  call('HSET', META, 'largeRank', rank)
  local size = tonumber(call('ZRANGE', LARGE, '-1', '-1', 'WITHSCORES')[2]) or LARGE_BYTES
  if size < largest and allAreListed() then
    setLargest(size)
  end
end
