-- KEYS: mark, entry. ARGV: asOf, the entry's bytes, TTL in milliseconds.
local as_of = tonumber(ARGV[1])
local _, through = read_mark(KEYS[1])
-- The sweeper has passed this version, and would never delete the entry if it is outdated.
if through and as_of < through then
  return 0
end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
return 1
