-- Needs: hint

-- The index of a grouped queue, and whose turn it is.
--
-- GROUP_IDS has a member for each pending id that is not parked, and for each waiting attempt. All scores are 0,
-- so the members sort by their text: the group, the byte 255, the due time in 17 characters, AS_WAITING or
-- AS_PENDING, and the rest of the id. A dequeue checks each member that it uses, so a stale one does no harm.
--
-- GROUP_TURNS has each group of that index. A group is in one of three states, by its score:
--   below FIRST_ASLEEP  in line for its turn; the lowest score is next
--   a due time          asleep, until its first id is due and its rate allows one more
--   BLOCKED             at its limit of ids in flight, until one of their attempts ends
--
-- GROUP_HELD has the group, the byte 255 and the id, for each id that somebody holds. GROUP_RATES has the time
-- from which a group's rate allows one more id.

local AS_WAITING, AS_PENDING = 'a', 'p'
local FIRST_ASLEEP, BLOCKED = -2 ^ 52, 2 ^ 60

local separator, changedGroups

local function groupOf(id)
  separator = separator or string.match(ARGV[2], ' separator=(..-) shards=')
  local at = string.find(id, separator, 1, true)
  return at and string.sub(id, 1, at - 1) or id
end

-- The bounds of a group's members in GROUP_IDS or GROUP_HELD. No UTF-8 text holds the byte 255.
local function membersOf(group)
  return '[' .. group .. '\255', '(' .. group .. '\255\255'
end

local function heldMember(id)
  return groupOf(id) .. '\255' .. id
end

-- Also returns the group.
local function indexMember(id, source, due)
  local group = groupOf(id)
  due = math.max(-2 ^ 53, math.min(due + 0, 9e15 + 9e14))
  local time = due < 0 and string.format('-%016.0f', due + 2 ^ 53) or string.format('0%016.0f', due)
  return group .. '\255' .. time .. source .. string.sub(id, #group + 1), group
end

-- The first member of a group's index, or the first after a given one. Also returns its due time.
local function firstIndexed(group, after)
  local from, to = membersOf(group)
  local member = call('ZRANGE', GROUP_IDS, after and '(' .. after or from, to, 'BYLEX', 'LIMIT', '0', '1')[1]
  if member then
    local due = string.sub(member, #group + 3, #group + 18) + 0
    return member, string.byte(member, #group + 2) == 45 and due - 2 ^ 53 or due
  end
end

-- Returns the id and the source.
local function parseIndexed(member, group)
  return group .. string.sub(member, #group + 20), string.sub(member, #group + 19, #group + 19)
end

local function touchGroup(group)
  changedGroups = changedGroups or {}
  changedGroups[group] = true
end

-- Moves an id in the index. Without `from` it is new there, and without `to` it leaves.
local function reindex(id, source, from, to)
  local new = to and indexMember(id, source, to)
  local old = from and indexMember(id, source, from)
  -- The delete comes last: after one, a full server would let an add through.
  if new then
    call('ZADD', GROUP_IDS, '0', new)
  end
  if old and old ~= new then
    call('ZREM', GROUP_IDS, old)
  end
  touchGroup(groupOf(id))
end

-- When a group can be served, its limit of ids in flight aside, or nil if its index is empty.
local function wakeTimeOf(group)
  local _, due = firstIndexed(group)
  return due and math.max(due, FIRST_ASLEEP, call('ZSCORE', GROUP_RATES, group) or due)
end

-- Nobody holds these ids any more.
local function freeSlots(ids)
  if #ids == 0 then
    return
  end
  local members, groups = {}, {}
  for i, id in ipairs(ids) do
    groups[i] = groupOf(id)
    members[i] = groups[i] .. '\255' .. id
  end
  call('ZREM', GROUP_HELD, unpack(members))
  for i, score in ipairs(call('ZMSCORE', GROUP_TURNS, unpack(groups))) do
    if tonumber(score) == BLOCKED then
      call('ZREM', GROUP_TURNS, groups[i])
      touchGroup(groups[i])
    end
  end
end

-- Follows the last change of a script. A group in line keeps its place, and a blocked one stays blocked.
local function renewTurns()
  local earliest, count = math.huge, 0
  for group in pairs(changedGroups or {}) do
    local wakeTime, score = wakeTimeOf(group), tonumber(call('ZSCORE', GROUP_TURNS, group))
    if not wakeTime then
      call('ZREM', GROUP_TURNS, group)
    elseif not score or score ~= wakeTime and score >= FIRST_ASLEEP and score ~= BLOCKED then
      call('ZADD', GROUP_TURNS, wakeTime, group)
      earliest, count = math.min(earliest, wakeTime), count + 1
    end
  end
  changedGroups = nil
  if count > 0 and call('ZCOUNT', GROUP_TURNS, '-inf', earliest) <= count then
    publishHint(earliest)
  end
end
