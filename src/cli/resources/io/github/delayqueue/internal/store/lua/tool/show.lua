-- Needs: stamp clock lease read_id version claim tool/record

-- Looks up one id.
-- ARGV[5]  the id
-- Reply    time; record: see record.lua; remembered: its remembered version, or ''. If somebody holds it:
--          holder, and heldSince and leaseEnd in epoch ms

local id = ARGV[5]
local fields = {
  time = now(),
  record = recordOf(id),
  remembered = rememberedIn(call('HGET', VERSIONS, id)),
}
local held = readHeld(id)
if held and not waitsUntil(id, held) then
  local ends = call('ZMSCORE', LEASES, held.token, ownLease(held.token, id))
  fields.holder, fields.heldSince = holderOf(held.token), math.floor(held.token / 1000)
  fields.leaseEnd = (ends[1] or ends[2]) and math.max(ends[1] or 0, ends[2] or 0)
end
return reply(fields)
