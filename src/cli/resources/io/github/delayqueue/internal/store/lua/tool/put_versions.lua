-- Needs: stamp tool/unless_full not_while_migrating clock combine read_id run_info schedule version

-- Stores the remembered versions of another queue.
-- ARGV[5]  onwards: each id, and its value as in version.lua
-- Reply    results: one character per id: n (remembered), or s (its time is over)

-- The queue would have ignored a late report if it had known this version.
local function dropLateReport(id, version)
  local pending = readPending(id)
  if pending and isOutranked(pending.version, version) and pending.attempts == ''
    and not belongsToSeries(readRunInfo(id), pending.due) then
    unschedule({ id })
  end
end

local results = {}
for at = 5, #ARGV, 2 do
  local id, version = ARGV[at], rememberedIn(ARGV[at + 1])
  if version ~= '' then
    local forgetAt = math.max(forgetTimeIn(ARGV[at + 1]), call('ZSCORE', FORGETTING, id) or 0)
    remember({ id }, { version }, 1, forgetAt - now())
    dropLateReport(id, version)
  end
  results[#results + 1] = version ~= '' and 'n' or 's'
end
hintScheduled()
return reply({ results = table.concat(results) })
