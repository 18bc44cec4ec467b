-- Returns since and through, or nothing if the mark is gone, or is nothing that a sweeper writes.
---@param key string
---@return number?, number?
local function read_mark(key)
  -- MGET takes a key of another type for none, and unlike a guarded GET does not hide a refusal.
  local mark = redis.call('MGET', key)[1]
  if type(mark) == 'string' and #mark == 16 then
    local since, through = struct.unpack('>i8i8', mark)
    if 0 <= since and since <= through and through < 2 ^ 44 then
      return since, through
    end
  end
end
