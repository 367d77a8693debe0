-- Needs: stamp clock group order

-- Counts the ids of a page of groups, in the order of the index. A group may have only ids that are held.
-- ARGV[5]  the offset in ms
-- ARGV[6]  the last group of the page before, if there was one
-- Reply    groups: each with its name; due and later, which count its members of the index; held; and whether
--          its due ids wait because it is at its limit of ids in flight (isFull), or at its rate (isTooFast)

local cutoff = now() - ARGV[5]

-- The name of the next group in an index, with the byte 255 that ends it.
local function nextPrefix(key, group)
  local from = group and select(2, membersOf(group)) or '-'
  local member = call('ZRANGE', key, from, '+', 'BYLEX', 'LIMIT', '0', '1')[1]
  return member and string.sub(member, 1, (string.find(member, '\255', 1, true)))
end

local function countsOf(group)
  local from, to = membersOf(group)
  local firstLater = indexMember(group, '', cutoff + 1)
  local due = call('ZLEXCOUNT', GROUP_IDS, from, '(' .. firstLater)
  return {
    name = group,
    due = due,
    later = call('ZLEXCOUNT', GROUP_IDS, '[' .. firstLater, to),
    held = call('ZLEXCOUNT', GROUP_HELD, from, to),
    isFull = due > 0 and tonumber(call('ZSCORE', GROUP_TURNS, group)) == BLOCKED,
    isTooFast = due > 0 and (call('ZSCORE', GROUP_RATES, group) or cutoff) + 0 > cutoff,
  }
end

local groups = {}
local indexed, held = nextPrefix(GROUP_IDS, ARGV[6]), nextPrefix(GROUP_HELD, ARGV[6])
while #groups < 100 and (indexed or held) do
  local prefix = held and (not indexed or precedes(held, indexed)) and held or indexed
  local group = string.sub(prefix, 1, -2)
  groups[#groups + 1] = countsOf(group)
  if indexed == prefix then
    indexed = nextPrefix(GROUP_IDS, group)
  end
  if held == prefix then
    held = nextPrefix(GROUP_HELD, group)
  end
end
return reply({ groups = groups })
