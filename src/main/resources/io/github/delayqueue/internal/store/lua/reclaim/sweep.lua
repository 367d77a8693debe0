-- Needs: budget flight reclaim/take_back

-- A sweep scans every id in flight. It finds the ids of a lease that CLAIMS does not list, and mends the
-- loss of LEASES. META's 'sweep' is the cursor, and whether this pass has found anything.

local function startSweep()
  call('HSET', META, 'sweep', '0 0')
end

local function sweepOneStep(state)
  local cursor, found = string.match(state, '^(%d+) (%d)$')
  local page = call('HSCAN', FLIGHT, cursor or '0', 'COUNT', countWithinBudget(1, 200))
  for i = 1, #page[2], 2 do
    takeBack(page[2][i], parseFlight(page[2][i + 1]))
  end
  -- A cursor means nothing to another server, and the sweep may have outlived the one that issued it.
  -- So a pass of several steps is followed by another, until one finds nothing.
  found = (found ~= '0' or reclaimed > 0) and '1' or '0'
  local passIsOver = page[1] == '0'
  if passIsOver and (found == '0' or (cursor or '0') == '0') then
    call('HDEL', META, 'sweep')
  else
    call('HSET', META, 'sweep', page[1] .. ' ' .. (passIsOver and '0' or found))
  end
end
