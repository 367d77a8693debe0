-- Needs: score

-- Lua's < follows the server's locale, and a sorted set follows the bytes.
local function precedes(first, second)
  for i = 1, math.min(#first, #second) do
    local a, b = string.byte(first, i), string.byte(second, i)
    if a ~= b then
      return a < b
    end
  end
  return #first < #second
end

-- The rank that an id would have in PENDING at this score.
local function rankAt(score, id)
  local high = call('ZCOUNT', PENDING, '-inf', score)
  local low = high - call('ZCOUNT', PENDING, score, score)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if precedes(call('ZRANGE', PENDING, middle, middle)[1], id) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

-- The first `count` pending ids after a due time and an id, each as {id, score, due}. With no due time,
-- the page starts at the beginning. Parked follow-ups take the place of their due times.
local function pageAfter(due, id, count)
  local firstParked = call('ZCOUNT', PENDING, '-inf', '(' .. FIRST_PARKED)
  local afterParked = call('ZCOUNT', PENDING, '-inf', LAST_PARKED)
  local page = {}

  -- Takes rows from one range of ranks, in which a score is the due time multiplied by `scale`.
  local function take(from, to, scale)
    if from < to and due then
      -- The next possible id is this one with a zero byte added.
      from = math.max(from, rankAt(due * scale, id .. '\0'))
    end
    local rows = from < to and call('ZRANGE', PENDING, from, math.min(to, from + count) - 1, 'WITHSCORES') or {}
    for i = 1, #rows, 2 do
      page[#page + 1] = { id = rows[i], score = rows[i + 1], due = (dueOf(rows[i + 1])), place = #page, scale = scale }
    end
  end

  take(0, firstParked, 1)
  take(afterParked, call('ZCARD', PENDING), 1)
  take(firstParked, afterParked, PARK)
  if afterParked > firstParked then
    table.sort(page, function(a, b)
      if a.scale == b.scale then
        return a.place < b.place
      end
      return a.due < b.due or a.due == b.due and precedes(a.id, b.id)
    end)
  end
  return { unpack(page, 1, math.min(count, #page)) }
end
