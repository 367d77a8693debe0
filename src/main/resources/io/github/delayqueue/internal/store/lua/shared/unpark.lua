-- Gives the parked follow-ups of the ids their due times back.
local function unpark(ids)
  if anyIsParked() then
    for i, score in ipairs(call('ZMSCORE', PENDING, unpack(ids))) do
      local due, parked = dueOf(score or 0)
      if parked then
        schedule(ids[i], due)
      end
    end
  end
end
