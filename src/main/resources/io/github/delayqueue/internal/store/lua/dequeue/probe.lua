-- Needs: dequeue/request

-- Chooses a probe among all that is due. Returns whether it is in WAITING, and its rank there or in PENDING.
local function placeProbe()
  local waiting = call('ZCOUNT', WAITING, '-inf', digits(time - offset))
  local due = waiting + call('ZCOUNT', PENDING, '-inf', digits(time - offset))
  -- Only a place of 1 is the newest id. That id has every second probe, so the other places leave it out.
  local rank = math.floor(probePlace * math.max(0, due - 1))
  return rank < waiting, rank < waiting and rank or rank - waiting
end

local function readProbe(rank)
  local rows = call('ZRANGE', PENDING, rank, rank, 'WITHSCORES')
  return { count = 1, rows = rows, ids = { rows[1] }, firstRank = rank }
end
