-- KEYS: entry. ARGV: fingerprint, then in milliseconds: now, the life wanted, how long the key lingers after it.
-- Returns the life that the entry has afterwards.
local now, ttl = tonumber(ARGV[2]), tonumber(ARGV[3])
local _, expiry, latest = read_header(redis.pcall('GETRANGE', KEYS[1], 0, 32), ARGV[1])
if not expiry or expiry <= now then
  return 0
end
local wanted = math.min(now + ttl, latest)
-- Another node may just have done the same.
if wanted - expiry > ttl / 50 then
  expiry = wanted
  redis.call('SETRANGE', KEYS[1], 17, struct.pack('>i8', expiry))
  redis.call('PEXPIRE', KEYS[1], expiry - now + tonumber(ARGV[4]))
end
return expiry - now
