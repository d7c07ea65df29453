[counted]
kernel = counted
n = 1 | 8
global = 64
local = 32
src = random(2048, 0, 99)
dst = zeros(1024)
