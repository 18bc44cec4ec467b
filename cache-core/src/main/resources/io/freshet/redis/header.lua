-- Returns an entry's asOf, expiry and latest expiry, or nothing if it is not of this format and fingerprint.
---@param bytes string|boolean|table the entry or its start, or whatever else a command answered
---@param fingerprint string
---@return number?, number?, number?
local function read_header(bytes, fingerprint)
  if type(bytes) == 'string' and #bytes >= 33 then
    local format, as_of, found, expiry, latest = struct.unpack('>Bi8c8i8i8', bytes)
    if format == 1 and found == fingerprint then
      return as_of, expiry, latest
    end
  end
end

