-- KEYS: entry. ARGV: fingerprint, then in milliseconds: now, the life wanted, how long the key lingers after it.
-- Returns the life that the entry has afterwards.
local header = redis.pcall('GETRANGE', KEYS[1], 0, 32)
if type(header) ~= 'string' or #header < 33 or string.byte(header) ~= 1 or string.sub(header, 10, 17) ~= ARGV[1] then
  return 0
end
local now, ttl = tonumber(ARGV[2]), tonumber(ARGV[3])
local expiry, latest = struct.unpack('>i8i8', header, 18)
if expiry <= now then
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
