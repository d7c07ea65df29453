[edges]
global = 4
local = 4
n = 2
src = random(32)
dst = zeros(global)
