-- Needs: stamp budget tool/record

-- Reads a page of the ids that are in flight and not pending.
-- ARGV[5]  the cursor of HSCAN
-- Reply    cursor: the next one; records: see record.lua

local page = call('HSCAN', FLIGHT, ARGV[5], 'COUNT', countWithinBudget(1, 250))
local records = {}
for i = 1, #page[2], 2 do
  records[#records + 1] = not call('ZSCORE', PENDING, page[2][i]) and recordOf(page[2][i]) or nil
end
return reply({ cursor = page[1], records = records })
