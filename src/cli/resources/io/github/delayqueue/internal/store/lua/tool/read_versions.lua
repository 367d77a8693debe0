-- Needs: stamp

-- Reads a page of the remembered versions.
-- ARGV[5]  the cursor of HSCAN
-- Reply    cursor: the next one; versions: {id, value, id, value, ...}, with values as in version.lua

local page = call('HSCAN', VERSIONS, ARGV[5], 'COUNT', '500')
return reply({ cursor = page[1], versions = page[2] })
