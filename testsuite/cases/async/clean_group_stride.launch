[edges]
n = 2 | 3 | 9
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)
