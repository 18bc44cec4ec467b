-- KEYS: mark, entry. ARGV: asOf, the entry's bytes, TTL in milliseconds, lock suffix, token.
local _, through = read_mark(KEYS[1])
-- Once the sweeper has passed a version, it would never delete an outdated entry of it.
local stored = not through or tonumber(ARGV[1]) >= through
-- Guarded, so that a full server still frees the lock.
local reply = stored and redis.pcall('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
if holds(KEYS[2] .. ARGV[4], ARGV[5]) then
  redis.call('UNLINK', KEYS[2] .. ARGV[4])
end
if stored and reply.err then
  return reply
end
return stored and 1 or 0
