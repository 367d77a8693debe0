-- Needs: due_time

-- Reads the arguments that add.lua describes.

local rule, longestWait, remembers, shape = ARGV[6], ARGV[7], ARGV[8] == '1', ARGV[10]
local values = ARGV[11] == '' and { unpack(ARGV, 12) } or { cmsgpack.unpack(ARGV[11]) }
local byte, count, hasVersions = string.byte, #shape, string.find(shape, '[\4-\7\12-\15]')
local ONLY_A_PAYLOAD, PAYLOAD_AND_VERSION, COMMA = 2, 6, 44
-- The i-th id is values[i], and readAdd reads what comes after the ids.
local position, lastTime = count, nil

-- A table with room for two values per add. A constructor sizes it once, where a loop would grow it a
-- dozen times.
local function sizedForAll()
  return { unpack(values, 1, 2 * count) }
end

local function versionIn(info)
  return string.sub(info, 2, -2)
end

-- Returns the time, the payload and the version of the next add, whose byte of the shape is `flags`.
local function readAdd(flags)
  local payload, version
  if flags % 2 == 1 then
    position = position + 1
    lastTime = values[position]
  end
  if flags % 4 >= 2 then
    position = position + 1
    payload = values[position]
  end
  if flags % 8 >= 4 then
    position = position + 1
    version = versionIn(values[position])
  end
  return lastTime, payload, version
end

local resolvedTime, resolvedDue

-- Most adds of a call have the same time, which is then turned into a due time only once.
local function dueFor(time)
  if time ~= resolvedTime then
    resolvedTime, resolvedDue = time, timeOf(time)
  end
  return resolvedDue
end
