-- For a script that may empty a key and use it again. While a slot migrates, Redis starts a script only if
-- all of its keys exist, and fails it halfway if it uses a key that it has emptied. ABSENT never exists, so
-- a script that names it waits for the end of the migration.
assert(ABSENT)
