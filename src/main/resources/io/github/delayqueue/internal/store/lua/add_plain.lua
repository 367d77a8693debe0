-- Needs: add/lone_repeat stamp receipt add/turn due_time hint run_info tally add/on_primary add/results

-- Makes ids pending that have one time, no payload and no version, and keeps first due times. Sent
-- twice it can overwrite nothing, so only a repeat leaves a receipt.
-- ARGV[5]  the turn, as turn.lua reads it
-- ARGV[6]  the time, as due_time.lua reads it
-- ARGV[7]  'each' for each id's own result; 'lone' for one id from a client that has seen the stamp; and
--          otherwise only the count of each result is right
-- ARGV[8]  the lone id, or else the ids, packed
-- Reply    results: one character of add/results.lua per id. A lone add of a
--          pending id has no results
--          early: nothing was done, because the write before this one is not complete

local given = ARGV[7] == 'lone' and { ARGV[8] } or { cmsgpack.unpack(ARGV[8]) }
local ids, count, results = given, #given, nil

local mayAddFollowUps = not isQueueDelay(ARGV[6]) and call('HLEN', FLIGHT) > 0

if ARGV[7] == 'each' or isRepeat or mayAddFollowUps or payloadCount + pendingInfoCount > 0 then
  local scores = call('ZMSCORE', PENDING, unpack(given))
  local seen = {}
  ids, count = {}, 0
  for i, id in ipairs(given) do
    if scores[i] or seen[id] then
      scores[i] = MERGED
    else
      count = count + 1
      scores[i], seen[id], ids[count] = ADDED, true, id
    end
  end
  results = table.concat(scores)
  if count == 0 then
    checkPrimary()
    completeTurn()
    return reply({ results = results })
  end
end

local due = timeOf(ARGV[6])
-- A constructor sizes the table once, where the loop would grow it a dozen times.
local members = { unpack(ids, 1, 2 * count) }
for i = 1, count do
  members[2 * i - 1], members[2 * i] = due, ids[i]
end
local added = call('ZADD', PENDING, 'NX', unpack(members, 1, 2 * count))

for i = 1, mayAddFollowUps and count or 0 do
  recordFollowUpRule(ids[i], CHOSEN, due)
end

-- A bare ZREM leaves an id's payload and PENDING_INFO behind, and a new entry must not inherit them.
if payloadCount > 0 then
  tallied('HDEL', PAYLOADS, unpack(ids))
end
if pendingInfoCount > 0 then
  tallied('HDEL', PENDING_INFO, unpack(ids))
end

sendHint(due, added)
completeTurn()
return reply({ results = results or string.rep(ADDED, added) .. string.rep(MERGED, count - added) })
