-- Needs: stamp budget order tool/record

-- Reads a page of the pending ids, each with any attempt that it has in flight.
-- ARGV[5]  and ARGV[6]: the due time and the id after which it starts, or empty for the beginning
-- Reply    records: see record.lua

local records, bytes = {}, 0
for i, row in ipairs(pageAfter(tonumber(ARGV[5]), ARGV[6], countWithinBudget(16, 500))) do
  records[i] = recordOf(row.id)
  bytes = bytes + records[i].size
  if bytes > BYTE_BUDGET then
    break
  end
end
return reply({ records = records })
