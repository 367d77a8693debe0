-- Needs: claim lease receipt version dequeue/in_flight dequeue/rate_limit dequeue/request dequeue/ids

-- Hands a batch out.

local function cut(list, length)
  for i = list and #list or 0, length + 1, -1 do
    list[i] = nil
  end
  return list
end

-- Returns the reply. Unless this is a peek, `removeFromSource` takes the ids from where they waited.
local function handOut(batch, inFlight, removeFromSource)
  if batch.runsAlone and workerState == 'busy' then
    return reply({ status = 'alone' })
  end
  local count = batch.count
  local fields = {
    status = 'batch', token = '0', time = time, alone = batch.runsAlone, rows = cut(batch.rows, 2 * count),
    payloads = cut(batch.payloads, count), attempts = cut(batch.attempts, count),
    versions = cut(batch.versions, count), firstDues = cut(batch.firstDues, count),
    failedAts = cut(batch.failedAts, count), extras = batch.extras,
  }
  if mode == 'peek' then
    return reply(fields)
  end
  cut(batch.ids, count)
  fields.token = nextToken()
  spendAllowance(count)
  removeFromSource()
  if mode == 'claim' then
    putInFlight(batch, fields.token, inFlight)
    -- Packing is a large part of a claim, so the reply takes the rows as they are packed already.
    fields.rows = writeClaim(fields.token, fields.rows, holder)
  elseif batch.versions and rememberFor ~= '0' then
    remember(batch.ids, batch.versions, count, rememberFor)
  end
  if mode == 'poll' and call('EXISTS', RUN_INFO) == 1 then
    call('HDEL', RUN_INFO, unpack(batch.runInfoFields or idsOf(batch), 1, count))
  end
  return recordedReply(fields)
end
