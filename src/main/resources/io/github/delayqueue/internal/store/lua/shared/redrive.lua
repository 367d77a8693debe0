-- Puts the id of a dead letter back. A letter that resumes its series has `resumesAt`, the first due time of
-- its run. Returns the bytes that it read from FLIGHT, and whether the letter must stay.
local function redrive(letter, offset, remembers)
  local id, due = letter.id, now() - offset
  local score = call('ZSCORE', PENDING, id)
  local pendingDue = dueOf(score or math.huge)
  local isOfSeries = letter.isOfSeries or isNextRun(readNote(id), pendingDue)
  local remembered = remembers and letter.version ~= '' and rememberedIn(call('HGET', VERSIONS, id))
  -- Every run of a series has the same version.
  if remembered and (letter.version < remembered or letter.version == remembered and not isOfSeries) then
    return 0
  end

  local value = call('HGET', FLIGHT, id)
  local held, bytes = value and readFlight(value), value and #value or 0
  local resumes = letter.resumesAt and not score and (not held or held.isExtra)
  local isExtra = isOfSeries and not resumes
  if held then
    endWait(id, held, due)
    -- An attempt that began after this death does the letter's work, with something newer.
    if held.onFailure ~= REMOVED and (isExtra or not held.isExtra) and (held.payload or not letter.payload)
      and (held.version == '' or held.version >= letter.version) then
      return bytes
    elseif isExtra then
      return bytes, true
    end
  end

  if resumes then
    due = math.min(due, letter.resumesAt)
    restore(id, letter, due)
    noteNextRun(id, due)
  elseif not isExtra then
    noteMove(id, pendingDue, math.min(due, pendingDue))
    restore(id, letter, math.min(due, pendingDue))
  elseif pendingDue <= due then
    mergeExtraRun(id, letter, pendingDue)
  else
    startExtraRun(id, letter, due, offset)
  end
  if letter.payload then
    recordSize(id, #letter.payload)
  end
  return bytes
end
