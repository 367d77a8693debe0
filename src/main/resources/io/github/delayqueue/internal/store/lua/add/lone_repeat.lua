-- A lone add of a pending id is the commonest call of all. This answers it before the other steps are
-- defined, which takes a script longer than its commands. A call that is sent again needs those steps.
if ARGV[7] == 'lone' and not TURN and #ARGV[4] == 16 and call('ZSCORE', PENDING, ARGV[8]) then
  call('HDEL', META, '') -- As in on_primary.lua.
  return '\144' -- An empty envelope, already packed.
end
