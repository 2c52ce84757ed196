-- For wrk: posts the lines of one file in turn, and writes each answer's status and Location to another.
-- Arguments: the two files, the milliseconds that a connection pauses between requests, and, to give each request an
-- Idempotency-Key, what those start with.
local bodies, requests, sent, answers, keys = {}, {}, 0, nil, nil

local function post(body, key)
  return wrk.format("POST", nil, { ["Content-Type"] = "application/json", ["Idempotency-Key"] = key }, body)
end

function init(args)
  for body in io.lines(args[1]) do
    bodies[#bodies + 1] = body
    requests[#requests + 1] = post(body)
  end
  keys = args[4]
  answers = assert(io.open(args[2], "w"))
  local pause = tonumber(args[3])
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  local turn = sent % #requests + 1
  sent = sent + 1
  return keys and post(bodies[turn], keys .. sent) or requests[turn]
end

function response(status, headers)
  answers:write(status, " ", headers["Location"] or headers["location"] or "-", "\n")
end
