-- A lock is its holder's token, 16 characters, followed by the asOf of its load.
local USELESS = 'useless'

---@param lock string
---@param token string
---@return boolean
local function holds(lock, token)
  -- Guarded, since a server that is handing the slot over refuses a key that it does not have.
  local holder = redis.pcall('MGET', lock)[1]
  return holder and string.sub(holder, 1, 16) == token
end

