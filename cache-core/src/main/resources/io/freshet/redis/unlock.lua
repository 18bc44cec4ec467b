-- KEYS: lock. ARGV: token, milliseconds for which the lock is useless.
if not holds(KEYS[1], ARGV[1]) then
  return 0
end
if ARGV[2] == '0' then
  redis.call('UNLINK', KEYS[1])
else
  redis.call('SET', KEYS[1], USELESS, 'PX', ARGV[2])
end
return 1
