-- Needs: stamp group order tool/record

-- Looks for one group's ids in a page of the pending ids. The index would lack its parked follow-ups.
-- ARGV[5]  and ARGV[6]: the due time and the id after which it starts, or empty for the beginning
-- ARGV[7]  the group
-- ARGV[8]  1 to read the records
-- Reply    found: how many are of the group; records: see record.lua; and the due and the id of the last
--          one that it looked at, unless there was none

local fields, bytes = { found = 0, records = {} }, 0
local last
for _, row in ipairs(pageAfter(tonumber(ARGV[5]), ARGV[6], 500)) do
  last = row
  if groupOf(row.id) == ARGV[7] then
    fields.found = fields.found + 1
    if ARGV[8] == '1' then
      fields.records[fields.found] = recordOf(row.id)
      bytes = bytes + fields.records[fields.found].size
    end
  end
  if bytes > BYTE_BUDGET then
    break
  end
end
fields.due, fields.id = last and string.format('%.17g', last.due), last and last.id
return reply(fields)
