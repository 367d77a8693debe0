-- Needs: stamp clock reports

-- Reads what the processes of a queue have reported.
-- ARGV[5]  how many minutes of counts to read, of which the last is this one
-- Reply    time; workers: the age and the state of each; workersUntil, if any has reported;
--          counts: those of each minute in one list, oldest first

local last, counts, hour = math.floor(now() / 60000), {}, {}
for minute = last - ARGV[5] + 1, last do
  if hour[1] ~= math.floor(minute / 60) then
    hour = readHour(math.floor(minute / 60))
  end
  local place, at = placeOf(minute), #counts
  for i = 1, COUNTS do
    counts[at + i] = hour[place + i] or 0
  end
end

local workers = {}
for _, worker in pairs((readWorkers())) do
  workers[#workers + 1] = worker
end
return reply({
  time = (now()),
  workers = workers,
  workersUntil = tonumber(call('HGET', HISTORY, 'workersUntil')),
  counts = counts,
})
