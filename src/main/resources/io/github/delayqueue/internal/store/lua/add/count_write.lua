-- For an add that replicas must acknowledge. WAIT counts only after a write, and a repeated
-- add writes nothing although the first one may not have reached a replica yet.
if ARGV[9] == '1' then
  call('HINCRBY', META, 'writes', '1')
end
