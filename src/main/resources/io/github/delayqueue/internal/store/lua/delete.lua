-- Needs: receipt

-- Deletes the keys that follow the receipt. The server frees their memory in the background.

call('UNLINK', unpack(KEYS, 2))
return reply({})
