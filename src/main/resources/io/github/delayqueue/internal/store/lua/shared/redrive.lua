-- Needs: clock combine flight letter read_id restore run_info schedule version wait

-- Puts the id of a dead letter back. A letter that resumes its series has `resumesAt`, the first due time of
-- its run. Returns the bytes that it read from FLIGHT, and whether the letter must stay.
local function redrive(letter, resumesAt, offset, remembers)
  local id, due = letter.id, now() - offset
  local pending = readPending(id)
  local isOfSeries = letter.isOfSeries or pending and isNextRun(readRunInfo(id), pending.due)
  -- Every run of a series has the same version.
  if remembers and letter.version ~= '' and isRemembered(letter.version, call('HGET', VERSIONS, id), isOfSeries) then
    return 0
  end

  local held, bytes = readHeld(id)
  if COUNTERS then
    letter.payload, bytes = counterToRedrive(letter, held, pending), bytes + 2 * call('HSTRLEN', PAYLOADS, id)
    if not letter.payload then
      return bytes, true
    end
  end
  local resumes = resumesAt and not pending and (not held or held.isExtra)
  local isExtra = isOfSeries and not resumes
  if held then
    endWait(id, held, due)
    -- An attempt that began after this death does the letter's work, with something newer.
    if held.onFailure ~= REMOVED and (isExtra or not held.isExtra) and replaces(held, letter) then
      return bytes
    elseif isExtra then
      return bytes, true
    end
  end

  if resumes then
    due = math.min(due, resumesAt)
    restore(id, letter, pending, due)
    markNextRun(id, due)
  elseif not isExtra then
    if pending then
      due = math.min(due, pending.due)
      moveSeriesMark(id, pending.due, due)
    end
    restore(id, letter, pending, due)
  elseif pending and pending.due <= due then
    mergeExtraRun(id, letter, pending)
  else
    startExtraRun(id, letter, due, offset)
  end
  return bytes
end

-- Purges the letter with this name, or redrives it if `terms` has the `offset` in ms and says whether the
-- queue `remembers` versions. Returns whether the letter is gone, and the bytes that were read.
local function takeLetter(name, terms)
  local bytes = 0
  if terms then
    local letter = readLetter(name)
    local read, stays = redrive(letter, readStop(name), terms.offset, terms.remembers)
    bytes = letter.size + read
    if stays then
      return false, bytes
    end
  end
  dropLetter(name)
  return true, bytes
end

-- Follows the last takeLetter of a script.
local function finishTakingLetters()
  if call('EXISTS', DEAD) == 0 then
    call('UNLINK', LETTERS, DEATHS, STOPPED)
  end
  hintScheduled()
end
