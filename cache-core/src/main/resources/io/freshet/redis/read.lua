-- KEYS: entries and marks. ARGV: lock suffix, token, asOf, lease, 1 to lock always, fingerprint, now, then for each key
-- its last invalidation, or -1 for a mark. Returns the values, and then one digit for each key's lock.
local UNTRIED, TAKEN, OURS, THEIRS, NONE = '0', '1', '2', '3', '4'

---@param lock string
---@param last_invalidated number
---@return string
local function try(lock, last_invalidated)
  -- Guarded, since a server that is full or handing the slot over must still answer the read.
  local holder = redis.pcall('MGET', lock)[1]
  if holder == USELESS then
    return NONE
  end
  if holder and (tonumber(string.sub(holder, 17)) or -1) >= last_invalidated then
    return string.sub(holder, 1, 16) == ARGV[2] and OURS or THEIRS
  end
  return redis.pcall('SET', lock, ARGV[2] .. ARGV[3], 'PX', ARGV[4]).err and NONE or TAKEN
end

---@param value string|boolean
---@param last_invalidated number
---@return boolean
local function is_missing(value, last_invalidated)
  local as_of, expiry = read_header(value, ARGV[6])
  return not as_of or as_of < last_invalidated or expiry <= tonumber(ARGV[7])
end

local values = redis.call('MGET', unpack(KEYS))
local locks = {}
for i = 1, #KEYS do
  local last_invalidated = tonumber(ARGV[i + 7])
  local wanted = last_invalidated >= 0 and (ARGV[5] == '1' or is_missing(values[i], last_invalidated))
  locks[i] = wanted and try(KEYS[i] .. ARGV[1], last_invalidated) or UNTRIED
end
values[#KEYS + 1] = table.concat(locks)
return values
