-- Looks up one pending id.
-- KEYS     pending, meta, payloads, marks
-- ARGV[4]  the id
-- ARGV[5]  'whole' for the rest of the entry too
-- Returns  {} if it is not pending, else {due, payload, next attempt}

local id = ARGV[4]
local score = call('ZSCORE', PENDING, id)
if not score then
  return {}
end
local due = string.format('%.17g', (dueOf(score)))
if ARGV[5] ~= 'whole' then
  return { due }
end
return { due, call('HGET', PAYLOADS, id), (tonumber((readMark(call('HGET', MARKS, id)))) or 0) + 1 }
