-- What became of an add, as one character of a reply. AddResult.java has the same ones.
local MERGED, ADDED, STALE = '0', '1', '2'
