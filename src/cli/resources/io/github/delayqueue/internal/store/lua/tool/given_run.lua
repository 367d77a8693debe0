-- Needs: size wait

-- A run that comes from a file or from another queue is seven arguments, as in record.lua: due, attempts, version,
-- '+' and any payload, mark, firstDue or empty, and 1 if it has crashed. An empty due time stands for no run.

local function runAt(at)
  return ARGV[at] ~= '' and {
    due = ARGV[at] + 0, attempts = ARGV[at + 1] + 0, version = ARGV[at + 2],
    payload = ARGV[at + 3] ~= '' and string.sub(ARGV[at + 3], 2),
    mark = ARGV[at + 4], isExtra = ARGV[at + 4] == 'extra', firstDue = ARGV[at + 5], crashed = ARGV[at + 6] == '1',
  }
end

-- A snooze or a free failure uses no attempt, and leaves only a first due time.
local function hasTries(run)
  return run.attempts > 0 or run.firstDue ~= ''
end

local function keepTries(info, run)
  if hasTries(run) then
    info.firstDue, info.failed = run.firstDue, run.crashed and '' or digits(run.attempts)
  end
end

-- Returns the token.
local function putWaiting(id, run)
  recordSize(id, #(run.payload or ''))
  return startWaiting(id, run, run.due, run.attempts, 0)
end
