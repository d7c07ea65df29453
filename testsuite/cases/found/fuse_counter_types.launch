[edges]
global = 4
local = 4
start = -0.5
src = random(40)
dst = zeros(4)
