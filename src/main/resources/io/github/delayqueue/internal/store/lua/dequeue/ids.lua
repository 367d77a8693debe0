-- The ids of any batch, also of one that has no list of them.
local function idsOf(batch)
  local ids = {}
  for i = 1, batch.count do
    ids[i] = batch.rows[2 * i - 1]
  end
  return ids
end
