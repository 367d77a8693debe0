-- An id as the reply of a look-up shows it. The `name` is its field of NOTES.
local function entryOf(name, due, attempt, version, payload, isNew)
  local note = not isNew and readNote(name)
  local firstDue = note and wasTried(note, attempt) and note.firstDue or ''
  return {
    due = string.format('%.17g', due), attempt = attempt, version = version, payload = payload,
    firstDue = firstDue ~= '' and firstDue,
  }
end

local function pendingEntry(id, score, mark, payload)
  local used, version = readMark(mark)
  return entryOf(id, dueOf(score), (tonumber(used) or 0) + 1, version, payload, used == '')
end
