[edges]
n = 0 | 1 | 4
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)
