-- For an add that writes nothing. A replica would answer it from data that may be out of date, but
-- refuses this delete of nothing.
local function checkPrimary()
  call('HDEL', META, '')
end
