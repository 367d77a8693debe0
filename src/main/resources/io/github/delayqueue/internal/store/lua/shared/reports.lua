-- Needs: clock

-- The formats of WORKERS and HISTORY. Both lie under the queue's own name, however many shards it has.
--
-- A value of WORKERS is the time of a worker's last report, a space, and the text of WorkerState.java.
-- HISTORY is a ring with a field for each of HOURS hours. Its value is a MessagePack list: the hour since
-- 1970, and then the COUNTS of each minute. The field 'workersUntil' is when the last worker ends or ended.

local WORKER_LIFE, HOURS, COUNTS = 35000, 25, 6

-- Returns the live workers by id, each with its `age` in ms and its `state`, and the ids of the others.
local function readWorkers()
  local live, expired, cursor = {}, {}, '0'
  repeat
    local page = call('HSCAN', WORKERS, cursor, 'COUNT', '1000')
    local fields = page[2]
    for i = 1, #fields, 2 do
      local time, state = string.match(fields[i + 1], '^(%S+) (.*)$')
      if now() - time < WORKER_LIFE then
        live[fields[i]] = { age = now() - time, state = state }
      else
        expired[#expired + 1] = fields[i]
      end
    end
    cursor = page[1]
  until cursor == '0'
  return live, expired
end

local function hourField(hour)
  return digits(hour % HOURS)
end

-- The list of an hour, which ends after the last minute that has counts.
local function readHour(hour)
  local packed = call('HGET', HISTORY, hourField(hour))
  local list = packed and cmsgpack.unpack(packed)
  return list and list[1] == hour and list or { hour }
end

-- The place in its hour's list after which a minute's counts stand.
local function placeOf(minute)
  return 1 + minute % 60 * COUNTS
end
