[edges]
global = 4
local = 4
width = -1 | 0 | 5
src = random(40)
dst = zeros(4)
