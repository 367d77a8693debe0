-- Makes ids pending that have one time, no payload and no version, and keeps first due times. Sent
-- twice it can overwrite nothing, so it needs no receipt.
-- KEYS     pending, meta, payloads, marks
-- ARGV[4]  a due time in ms, or '+' and a delay
-- ARGV[5]  'each' for each id's own result; otherwise only their count is right
-- ARGV[6]  onwards: the ids
-- Returns  a character an id, 1 if it became pending; with a hint, {those characters, hint}

local ids, first, count, results = ARGV, 6, #ARGV - 5

if ARGV[5] == 'each' or payloadCount + markCount > 0 then
  local scores = call('ZMSCORE', PENDING, unpack(ARGV, 6))
  local seen = {}
  ids, first, count = {}, 1, 0
  for i = 1, #scores do
    local id = ARGV[5 + i]
    if scores[i] or seen[id] then
      scores[i] = '0'
    else
      count = count + 1
      scores[i], seen[id], ids[count] = '1', true, id
    end
  end
  results = table.concat(scores)
  if count == 0 then
    return results
  end
end

local due = timeOf(ARGV[4])
-- A constructor sizes the table once, where the loop would grow it a dozen times.
local members = { unpack(ARGV, 1, 2 * count) }
for i = 1, count do
  members[2 * i - 1], members[2 * i] = due, ids[first + i - 1]
end
local added = call('ZADD', PENDING, 'NX', unpack(members, 1, 2 * count))

-- A bare ZREM leaves an id's payload and mark behind, and a new entry must not inherit them.
if payloadCount > 0 then
  tallied('HDEL', PAYLOADS, unpack(ids))
end
if markCount > 0 then
  tallied('HDEL', MARKS, unpack(ids))
end

results = results or string.rep('1', added)
local wait = added > 0 and hint(due, added)
return wait and { results, wait } or results
