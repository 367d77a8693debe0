-- A lone add of a pending id is the commonest call of all. This answers it before the other steps are
-- defined, which takes a script longer than its commands.
if #given == 1 and not TURN and call('ZSCORE', PENDING, given[1]) and call('HGET', META, 'stamp') == ARGV[2] then
  return '\144' -- An empty envelope, already packed.
end
