[edges]
global = 4
local = 4
src = random(1024, -99, 99)
dst = zeros(256)
