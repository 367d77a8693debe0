-- Needs: stamp receipt

-- Changes what a counter queue remembers of its last import, unless another import has changed it first.
-- ARGV[5]  the mark that it must have, or empty for none
-- ARGV[6]  the new mark
-- Reply    changed

if (call('HGET', META, 'import') or '') ~= ARGV[5] then
  return reply({ changed = false })
end
call('HSET', META, 'import', ARGV[6])
return recordedReply({ changed = true })
