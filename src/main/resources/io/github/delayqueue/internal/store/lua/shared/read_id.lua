-- Needs: flight lease pending_info score

-- Reads an id. It has at most two runs: its pending entry, and an attempt in flight. Each has a `due` time,
-- a `version` or '', and a `payload` or false.

-- The pending entry, or nil, from its values in PENDING, PENDING_INFO and PAYLOADS. It also has the `attempts`
-- and the `latest` of pending_info.lua.
local function pendingRun(id, score, info, payload)
  if not score then
    return nil
  end
  local attempts, version, latest = parsePendingInfo(info)
  return { id = id, due = (dueOf(score)), attempts = attempts, version = version, latest = latest, payload = payload }
end

-- A payload may be large, so it is only `true` here until payloadOf reads it.
local function readPending(id)
  local score = call('ZSCORE', PENDING, id)
  return pendingRun(id, score, score and call('HGET', PENDING_INFO, id), score and call('HEXISTS', PAYLOADS, id) == 1)
end

local function payloadOf(run)
  if run.payload == true then
    return call('HGET', PAYLOADS, run.id)
  end
  return run.payload
end

-- The attempt in flight as flight.lua describes it, or false. Also returns the bytes read.
local function readHeld(id)
  local value = call('HGET', FLIGHT, id)
  return value and parseFlight(value), value and #value or 0
end

-- The due time of an attempt in flight that nobody holds, as wait.lua describes it, or else nil.
local function waitsUntil(id, held)
  return tonumber(call('ZSCORE', WAITING, ownLease(held.token, id)))
end
