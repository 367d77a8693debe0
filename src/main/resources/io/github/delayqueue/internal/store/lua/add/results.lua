-- What became of an add, as one character of a reply. AddResult.java has the same ones.
local MERGED, ADDED, STALE = '0', '1', '2'
-- Only a counter queue refuses an add.
local SUM_TOO_LARGE, TOO_MANY_NAMES = '3', '4'
