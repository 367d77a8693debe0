-- Needs: stamp

-- Forgets every remembered version.

call('UNLINK', VERSIONS, FORGETTING)
return reply({})
