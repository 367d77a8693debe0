-- Needs: flight read_id run_info

-- All that a queue holds for one id, dead letters aside, or nil if it is neither pending nor in flight:
--   id, size     the id, and the bytes that were read
--   pending      a run, which is {due, attempts (those used), version, payload}
--   attempt      the run that is in flight, as it would come back after a release
--   token        the token of that attempt, and isHeld: whether it has a holder, or only waits for its time
--   firstDue     the due time of the first attempt, if that has failed
--   series       whether the id recurs
--   crashed      whether its last attempt ended with an expired lease
--   fingerprint  changes whenever the runs do
local function recordOf(id)
  local pending, held = readPending(id), readHeld(id)
  local record, state = { id = id }, ''
  if pending then
    local payload = payloadOf(pending)
    record.pending = {
      due = string.format('%.17g', pending.due), attempts = tonumber(pending.attempts) or 0,
      version = pending.version, payload = payload,
    }
    state = table.concat({ record.pending.due, pending.attempts, pending.version, pending.latest }, ' ')
      .. (payload and ' +' .. payload or '')
  end
  if held and held.onFailure ~= REMOVED then
    local waits = waitsUntil(id, held)
    record.attempt = {
      due = string.format('%.17g', waits or held.due), attempts = held.attempt - (waits and 0 or 1),
      version = held.version, payload = held.payload,
    }
    record.token, record.isHeld = held.token, not waits
    state = formatFlight(held.token, record.attempt.due, held.attempt, held.onFailure, held.version, held.payload)
      .. ' ' .. state
  end
  local oldest = record.attempt or record.pending
  if not oldest then
    return nil
  end
  local info = readRunInfo(id)
  record.firstDue = oldest.attempts > 0 and info.firstDue ~= '' and info.firstDue
  record.crashed = oldest.attempts > 0 and tonumber(info.failed) ~= oldest.attempts
  record.series = info.rule == SERIES
  record.size, record.fingerprint = #state, redis.sha1hex(state)
  return record
end
