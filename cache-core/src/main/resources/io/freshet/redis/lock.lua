-- A lock is its holder's token, 16 characters, followed by the asOf of its load.
local USELESS = 'useless'

---@param lock string
---@param token string
---@return boolean
local function holds(lock, token)
  local holder = redis.call('MGET', lock)[1]
  return holder and string.sub(holder, 1, 16) == token
end

