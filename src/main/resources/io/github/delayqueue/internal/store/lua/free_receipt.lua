-- Needs: receipt when_full

-- Replaces a large reply that has reached its caller. The newer serial number still turns a late repeat
-- of that call away.

return recordedReply({})
