-- KEYS: mark, entry. ARGV: asOf, the entry's bytes, TTL in milliseconds, the least asOf worth keeping.
local since, through = read_mark(KEYS[1])
local old = redis.call('MGET', KEYS[2])[1]
local as_of, expiry = read_header(old, string.sub(ARGV[2], 10, 17))
if as_of and #old == #ARGV[2] and as_of >= math.max(since or 0, tonumber(ARGV[4])) then
  if expiry < struct.unpack('>i8', ARGV[2], 18) then
    -- Only the expiries change, which the checksum leaves out.
    redis.call('SET', KEYS[2], string.sub(old, 1, 17) .. string.sub(ARGV[2], 18, 33) .. string.sub(old, 34), 'PX', ARGV[3])
  end
  return 1
end
if through and tonumber(ARGV[1]) < through then
  return 0
end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
return 1
