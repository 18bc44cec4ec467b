-- Returns since and through, or nothing if the mark is gone or unreadable.
---@param key string
---@return number?, number?
local function read_mark(key)
  local mark = redis.pcall('GET', key)
  if type(mark) == 'string' and #mark == 16 then
    local since, through = struct.unpack('>i8i8', mark)
    return since, through
  end
end
