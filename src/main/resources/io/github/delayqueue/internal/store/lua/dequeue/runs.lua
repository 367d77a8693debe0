-- Needs: lease run_info wait

-- Makes a batch of runs that were read one by one. Each has its `id` and `due` time, and is a pending entry with
-- its payload read, or an attempt that waits.

-- The attempt as a run. It waits until `due`, which is sooner than its own time if its wait was cut short.
local function waitingRun(id, held, due)
  held.id, held.markedDue, held.due = id, held.due, due
  return held
end

local function batchOf(runs)
  local batch = {
    count = #runs, ids = {}, rows = {}, attempts = {}, versions = {}, payloads = {}, extras = {}, runInfoFields = {},
    cameBack = {},
  }
  for i, run in ipairs(runs) do
    batch.ids[i], batch.rows[2 * i - 1], batch.rows[2 * i] = run.id, run.id, digits(run.due)
    batch.attempts[i] = (run.attempt or tonumber(run.attempts) or 0) + 1
    batch.versions[i], batch.payloads[i] = run.version, run.payload
    batch.extras[i], batch.runInfoFields[i] = run.isExtra or false, runInfoField(run.id, run)
    batch.cameBack[i] = run.attempts ~= ''
    batch.hasRetries = batch.hasRetries or batch.cameBack[i]
  end
  return batch
end

-- Ends the wait of a run that is handed out.
local function takeWaiting(run)
  local lease = ownLease(run.token, run.id)
  stopWaiting(lease)
  call('ZREM', LEASES, lease)
  -- The mark of its series follows it to the new due time.
  local field = runInfoField(run.id, run)
  local info = run.due ~= run.markedDue and readRunInfo(field)
  if info and belongsToSeries(info, run.markedDue) then
    info.series = digits(run.due)
    writeRunInfo(field, info)
  end
end
