-- Returns an entry's asOf, or -1 if there is no readable entry. Every format keeps it in the same place.
---@param key string
---@return number
local function read_as_of(key)
  local bytes = redis.pcall('GETRANGE', key, 1, 8)
  if type(bytes) == 'string' and #bytes == 8 then
    return (struct.unpack('>i8', bytes))
  end
  return -1
end

-- KEYS: mark, then entries. ARGV: from, to, 1 to restart a mark that is behind, then each entry's invalidation.
-- Returns the mark's through afterwards.
local from, to = tonumber(ARGV[1]), tonumber(ARGV[2])
local since, through = read_mark(KEYS[1])
if through and (to <= through or (from > through and ARGV[3] ~= '1')) then
  return through
end
if not through or from > through then
  since = to
end
for i = 2, #KEYS do
  if read_as_of(KEYS[i]) < tonumber(ARGV[i + 2]) then
    redis.call('UNLINK', KEYS[i])
  end
end
redis.call('SET', KEYS[1], struct.pack('>i8i8', since, to))
return to
