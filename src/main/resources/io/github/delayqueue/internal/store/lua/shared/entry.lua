-- Needs: read_id run_info

-- An id as the reply of a look-up shows it. The `field` is its field of RUN_INFO.
local function entryOf(field, due, attempt, version, payload, isNew)
  local info = not isNew and readRunInfo(field)
  local firstDue = info and wasTried(info, attempt) and info.firstDue or ''
  return {
    due = string.format('%.17g', due), attempt = attempt, version = version, payload = payload,
    firstDue = firstDue ~= '' and firstDue,
  }
end

local function pendingEntry(pending, payload)
  local attempt = (tonumber(pending.attempts) or 0) + 1
  return entryOf(pending.id, pending.due, attempt, pending.version, payload, pending.attempts == '')
end

local function heldEntry(id, held, payload)
  local waits = waitsUntil(id, held)
  return entryOf(runInfoField(id, held), waits or held.due, held.attempt + (waits and 1 or 0), held.version, payload)
end
