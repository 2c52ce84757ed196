-- For wrk: posts the lines of one file in turn, and writes each answer's status and Location to another.
-- Arguments: the two files, and the milliseconds that a connection pauses between requests.
local requests, turn, answers = {}, 0, nil

function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
  end
  answers = assert(io.open(args[2], "w"))
  local pause = tonumber(args[3])
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end

function response(status, headers)
  answers:write(status, " ", headers["Location"] or headers["location"] or "-", "\n")
end
