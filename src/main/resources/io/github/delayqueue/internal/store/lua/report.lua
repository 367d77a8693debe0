-- Needs: stamp when_full clock reports

-- Stores what one process says of its workers, and adds its counts to those of this minute. It keeps no
-- receipt, because the counts are best effort and the library never sends it again.
-- ARGV[5]  to ARGV[10]: the counts, in the order of Count.java
-- ARGV[11] onwards, for each worker: its id, and its state, or nothing if it has closed

local MOST_WORKERS, FIRST_WORKER = 500, 5 + COUNTS

local function addCounts()
  local minute = math.floor(now() / 60000)
  local hour, place = math.floor(minute / 60), placeOf(minute)
  local list = readHour(hour)
  for i = #list + 1, place + COUNTS do
    list[i] = 0
  end
  for i = 1, COUNTS do
    list[place + i] = list[place + i] + ARGV[4 + i]
  end
  call('HSET', HISTORY, hourField(hour), cmsgpack.pack(list))
end

local function updateWorkers()
  local live, expired = readWorkers()
  if #expired > 0 then
    call('HDEL', WORKERS, unpack(expired))
  end
  for i = FIRST_WORKER, #ARGV, 2 do
    local id, state = ARGV[i], ARGV[i + 1]
    if state == '' then
      live[id] = nil
      call('HDEL', WORKERS, id)
    elseif live[id] or call('HLEN', WORKERS) < MOST_WORKERS then
      live[id] = { age = 0 }
      call('HSET', WORKERS, id, digits(now()) .. ' ' .. state)
    end
  end
  local life = 0
  for _, worker in pairs(live) do
    life = math.max(life, WORKER_LIFE - worker.age)
  end
  call('PEXPIRE', WORKERS, digits(life))
  call('HSET', HISTORY, 'workersUntil', digits(now() + life))
end

if table.concat(ARGV, '', 5, 4 + COUNTS) ~= string.rep('0', COUNTS) then
  addCounts()
end
if #ARGV >= FIRST_WORKER then
  updateWorkers()
end
call('PEXPIRE', HISTORY, digits(HOURS * 3600000))
return reply({})
