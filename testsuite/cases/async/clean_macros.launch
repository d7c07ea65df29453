[edges]
n = 1 | 4
kernel.options = -DSTEPS=1 | -DSTEPS=4
global = 64
local = 32
src = random(1024, 0, 9999)
dst = zeros(1024)
