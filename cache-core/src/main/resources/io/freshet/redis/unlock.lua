-- KEYS: lock. ARGV: token, milliseconds for which the lock is useless.
if not holds(KEYS[1], ARGV[1]) then
  return 0
end
-- A full server refuses SET as a script's first write, and one that is handing the slot over refuses it after this.
redis.call('UNLINK', KEYS[1])
if ARGV[2] ~= '0' then
  redis.pcall('SET', KEYS[1], USELESS, 'PX', ARGV[2])
end
return 1
