-- Needs: receipt

-- Keeps writes in order that one client has on the wire together. TURN holds the number of the last
-- one that is complete. ARGV[5] is empty for a write on its own, which has no TURN key. Otherwise it is
-- "after,number": the write that must be complete first, and this one's number. Each may be 0 for none.

local ownTurn

if TURN then
  local after, number = string.match(ARGV[5], '^(%d+),(%d+)$')
  if (call('GET', TURN) or 0) + 0 < after + 0 then
    return interimReply({ early = true })
  end
  ownTurn = number ~= '0' and number
end

-- A full server may refuse this. The next write then comes early, and is sent again on its own.
local function completeTurn()
  if ownTurn then
    redis.pcall('SET', TURN, ownTurn, 'PX', '10000')
  end
end
