-- Precedes add_plain.lua. A lone add of a pending id is the commonest call of all, and this answers it
-- before the shared functions are defined, which takes a script longer than its commands.
if #ARGV == 6 and redis.call('ZSCORE', KEYS[1], ARGV[6]) and redis.call('HGET', KEYS[2], 'stamp') == ARGV[2] then
  return '0'
end
